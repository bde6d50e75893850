use super::pod_fields;
use crate::operator::{Cluster, releases};
use crate::report::Finding;
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// A pod template has a value that fits the CRD, but that Kubernetes refuses in a pod.
    ///
    /// The resource is stored, and the operator then fails at the StatefulSet or ReplicaSet on every pass. This covers
    /// the usual slips in variables, probes, hooks, volumes, security contexts, tolerations, affinity, further
    /// containers and the claim. It is not all of Kubernetes' validation.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - name: tls
    ///           secret: {secretName: broker-tls, defaultMode: 644}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - name: tls
    ///           secret: {secretName: broker-tls, defaultMode: 420}
    /// ```
    Rule::new("pod-field-invalid", Check::Cluster(check))
}

const PODS: &str = "the pods";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let operator = cluster.operator;
    pod_fields::OBJECT_NAME.check(&cluster.emqx.spec.get("serviceAccountName"), PODS, findings);
    pod_fields::CLAIM.check(&cluster.cores().template.claim(), "it", findings);
    for pods in cluster.pod_sets() {
        let spec = &pods.template.spec;
        pod_fields::TEMPLATE.check(spec, PODS, findings);
        let readiness = spec.get("readinessProbe");
        if !pods.has_probe_replaced(&readiness, operator) {
            pod_fields::READINESS_PROBE.check(&readiness, PODS, findings);
        }
        if pods.role == Role::Core || !operator.is(releases::IGNORES_REPLICANT_SPREAD) {
            pod_fields::SPREAD.check(&spec.get("topologySpreadConstraints"), PODS, findings);
        }
        if operator.is(releases::SERIES_2_2) {
            pod_fields::SLEEP_WITHIN_GRACE.check(spec, PODS, findings);
        }
    }
}
