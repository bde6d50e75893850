use crate::deployment::{BrokerPods, Cluster};
use crate::operator::{label_value, releases};
use crate::report::{Finding, Severity, say};
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// A pod template sets a label that the operator or the StatefulSet controller owns.
    ///
    /// The operator finds its pods by `apps.emqx.io/instance`, `managed-by` and `db-role`. Up to 2.2 its own value
    /// wins, and yours has no effect. From 2.3 yours wins, and the Services and the operator miss the pods.
    ///
    /// Before operator 3, the cores' labels are also their StatefulSet's selector. Its controller overwrites
    /// `controller-revision-hash`, `statefulset.kubernetes.io/pod-name` and `apps.kubernetes.io/pod-index` on each pod, and
    /// so loses the pod.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:6.0.0
    ///   coreTemplate:
    ///     metadata:
    ///       labels: {apps.emqx.io/instance: emqx}
    ///     spec: {replicas: 1}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:6.0.0
    ///   coreTemplate:
    ///     metadata:
    ///       labels: {app.kubernetes.io/name: emqx}
    ///     spec: {replicas: 1}
    /// ```
    Rule::new("reserved-label", Check::Cluster(check)).on(releases::FROM_2_2)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let (severity, outcome) = if cluster.operator.is(releases::TEMPLATE_LABELS_WIN) {
        (
            Severity::Error,
            "replaces the one that the operator and its Services look for, so they miss the pods",
        )
    } else {
        (Severity::Warning, "is replaced by the operator's own")
    };
    for pods in cluster.deployment.pods.iter().filter(|pods| pods.pod.metadata.is_written()) {
        for (label, value) in pods.pod.metadata.labels().entries() {
            let own = label_value(&cluster.emqx, pods.role, label).flatten();
            if own.zip(value.value).is_some_and(|(own, written)| own != written) {
                findings.push(Finding::new(
                    severity,
                    &value.field,
                    say!("this value {}", outcome),
                    "remove the label",
                ));
            } else if pods.role == Role::Core
                && cluster.operator.is(releases::SELECTS_BY_TEMPLATE_LABELS)
                && is_overwritten(pods, label, value.value)
            {
                findings.push(Finding::error(
                    &value.field,
                    "the StatefulSet controller overwrites this label, so its selector misses the pods",
                    "remove the label",
                ));
            }
        }
    }
}

fn is_overwritten(cores: &BrokerPods, label: &str, value: Option<&str>) -> bool {
    match label {
        "controller-revision-hash" | "statefulset.kubernetes.io/pod-name" => true,
        // A single core has just this index.
        "apps.kubernetes.io/pod-index" => value.is_some_and(|index| index != "0") || cores.replicas > Some(1),
        _ => false,
    }
}
