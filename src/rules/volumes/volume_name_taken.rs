use std::collections::BTreeSet;

use crate::operator::{Cluster, layout};
use crate::report::{Finding, Shown, names, say};
use crate::rules::{Check, Rule};

rule! {
    /// A volume's name is taken, or is not a DNS label.
    ///
    /// The operator makes `bootstrap-api-key`, `bootstrap-config`, `<name>-<role>-data` and `<name>-<role>-log`. A
    /// second volume of one name makes the pod invalid, except that the claim silently replaces one with its name.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - {name: bootstrap-config, configMap: {name: users}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - {name: users, configMap: {name: users}}
    /// ```
    Rule::new("volume-name-taken", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for pods in cluster.pod_sets() {
        let mut seen = BTreeSet::new();
        for part in pods.template.list("extraVolumes").iter().map(|volume| volume.get("name")) {
            let Some(name) = part.text() else { continue };
            let is_operators =
                layout::makes_volume(&cluster.emqx, pods.role, cluster.operator, name) == Some(true);
            let fault = if is_operators && name.ends_with("-data") && pods.template.is_persistent() {
                "is the data claim's name, so the claim silently replaces this volume"
            } else if is_operators || !seen.insert(name.to_owned()) {
                "is already a volume of the pod, so the API server refuses the pods"
            } else if !names::is_dns_label(name) {
                "is not a DNS label, so the API server refuses the pods"
            } else {
                continue;
            };
            findings.push(Finding::error(
                &part.field,
                say!("`{}` {}", Shown::name(name), fault),
                "give it a name of its own, in lower-case letters, digits and `-`",
            ));
        }
    }
}
