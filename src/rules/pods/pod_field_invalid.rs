use crate::deployment::BrokerPods;
use crate::kubernetes::validation::PodFault;
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// A pod template has a value that fits the CRD, but that Kubernetes refuses in a pod.
    ///
    /// The resource is stored, and the operator then fails at the StatefulSet or ReplicaSet on every pass. This covers
    /// the usual slips in variables, host ports, probes, hooks, volumes, security contexts, tolerations, affinity, further
    /// containers and the claim. It is not all of Kubernetes' validation.
    ///
    /// Three rules report the one validation of a pod. This one has every refused value that is not
    /// [container-invalid](container-invalid.md)'s: the containers' names and requests, and the ports of the broker's own.
    /// [pod-cannot-start](pod-cannot-start.md) has what a container lacks in order to run.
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
    Rule::new("pod-field-invalid", Check::Pod(check)).seeing_idle_pods()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    findings.extend(pods.pod.faults(PodFault::Field));
}
