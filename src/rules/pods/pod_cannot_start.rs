use crate::deployment::BrokerPods;
use crate::kubernetes::validation::PodFault;
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// A pod template has settings with which Kubernetes makes or starts no pod.
    ///
    /// The CRD's default probes apply only where the whole probe is left out, so one that only changes a delay asks nothing.
    /// A container cannot run as user 0 under `runAsNonRoot`, which v3beta1 sets for the whole pod by default. `512m` of memory is
    /// half a byte. `imagePullPolicy` and tolerations are not checked by the CRD either.
    ///
    /// Three rules report the one validation of a pod. This one has what a container lacks in order to run, which in part
    /// only the kubelet notices. [container-invalid](container-invalid.md) and [pod-field-invalid](pod-field-invalid.md)
    /// have the values that the API server refuses.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       livenessProbe:
    ///         initialDelaySeconds: 120
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       livenessProbe:
    ///         initialDelaySeconds: 120
    ///         httpGet: {path: /status, port: dashboard}
    /// ```
    Rule::new("pod-cannot-start", Check::Pod(check)).seeing_idle_pods()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    findings.extend(pods.pod.faults(PodFault::Start));
}
