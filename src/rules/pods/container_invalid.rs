use crate::deployment::BrokerPods;
use crate::kubernetes::validation::PodFault;
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// A pod template has a container, port, variable or resource request that Kubernetes refuses.
    ///
    /// The CRD checks only their shape, so the resource is stored and no pod is ever made. The broker's own container
    /// is called `emqx`, and no other may be. A port's name has at most 15 lower-case letters, digits and dashes.
    ///
    /// Three rules report the one validation of a pod. This one has the containers' names and requests, and the ports
    /// and variables of the broker's own. [pod-field-invalid](pod-field-invalid.md) has the other values that Kubernetes
    /// refuses, and [pod-cannot-start](pod-cannot-start.md) what a container lacks in order to run.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       resources:
    ///         requests: {memory: 2Gi}
    ///         limits: {memory: 1Gi}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       resources:
    ///         requests: {memory: 1Gi}
    ///         limits: {memory: 2Gi}
    /// ```
    Rule::new("container-invalid", Check::Pod(check)).seeing_idle_pods()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    findings.extend(pods.pod.faults(PodFault::Container));
}
