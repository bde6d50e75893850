use std::collections::BTreeSet;

use crate::deployment::BrokerPods;
use crate::kubernetes::names;
use crate::report::{Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A volume's name is taken, or is not a DNS label.
    ///
    /// The operator makes `bootstrap-config`, `<name>-<role>-data` and `<name>-<role>-log`, and `bootstrap-api-key` in 2.2.
    /// From 2.3 that one is called `bootstrap-api-keys`, and only cores have it. A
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
    Rule::new("volume-name-taken", Check::Pod(check)).seeing_idle_pods()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let mut seen = BTreeSet::new();
    for written in pods.pod.volumes.iter().map(|volume| volume.name()) {
        let Some(name) = written.value else { continue };
        let is_supplied = pods.pod.supplied.has_volume(name) == Some(true);
        let fault = if is_supplied && name.ends_with("-data") && pods.is_persistent {
            "is the data claim's name, so the claim silently replaces this volume"
        } else if is_supplied || !seen.insert(name) {
            "is already a volume of the pod, so the API server refuses the pods"
        } else if !names::is_dns_label(name) {
            "is not a DNS label, so the API server refuses the pods"
        } else {
            continue;
        };
        findings.push(Finding::error(
            &written.field,
            say!("`{}` {}", Shown::name(name), fault),
            "give it a name of its own, in lower-case letters, digits and `-`",
        ));
    }
}
