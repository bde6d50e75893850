use crate::deployment::BrokerPods;
use crate::kubernetes::names::NODE_LABELS;
use crate::report::{Finding, say};
use crate::rules::setting::MOST_SUGGESTIONS;
use crate::rules::{Check, Rule};

rule! {
    /// The pods are placed by a label that is nearly one of those that every node has.
    ///
    /// A node selector, an affinity or a spread constraint names it. No node has the misspelt label, so a hard demand leaves the
    /// pods Pending, and a soft one does nothing. A label counts as misspelt if it is at most two letters away, or if it has the
    /// right name after the wrong prefix of Kubernetes, as `kubernetes.io/zone` does.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       topologySpreadConstraints:
    ///         - {maxSkew: 1, topologyKey: kubernetes.io/hostnmae, whenUnsatisfiable: DoNotSchedule}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       topologySpreadConstraints:
    ///         - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}
    /// ```
    Rule::new("node-label-misspelt", Check::Pod(check))
.standing_alone()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    for (label, field) in pods.pod.node_labels().into_iter().take(8 * MOST_SUGGESTIONS) {
        if let Some(meant) = NODE_LABELS
            .into_iter()
            .find(|known| is_slip(label, known))
            .filter(|_| !NODE_LABELS.contains(&label))
        {
            let message = "no node has this label unless you have put it there, so the pods stay Pending or are placed without it";
            findings.push(Finding::warning(&field, message, say!("did you mean `{}`?", meant)));
        }
    }
}

fn is_slip(label: &str, known: &str) -> bool {
    let name = |label| str::rsplit_once(label, '/').map(|(_, name)| name);
    let has_other_prefix = ["kubernetes.io/", "topology.kubernetes.io/", "node.kubernetes.io/"]
        .iter()
        .any(|it| label.starts_with(it));
    has_other_prefix && name(label) == name(known)
        || label.len().abs_diff(known.len()) <= 2 && strsim::osa_distance(label, known) <= 2
}
