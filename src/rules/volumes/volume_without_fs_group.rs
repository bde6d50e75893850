use crate::deployment::BrokerPods;
use crate::kubernetes::ContainerKind;
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// The data volume may not be writable, because the pods have no `fsGroup`.
    ///
    /// The broker runs as user 1000, and most storage is mounted as root. The CRD's default security context has an
    /// `fsGroup`, but any `podSecurityContext` replaces it whole, and v2alpha1 has none.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       podSecurityContext: {runAsUser: 1000}
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 5Gi}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       podSecurityContext: {runAsUser: 1000, fsGroup: 1000}
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 5Gi}}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/383>
    Rule::new("volume-without-fs-group", Check::Pod(check))
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    // An init container may well be there to change the owner.
    let is_exposed =
        pods.is_persistent && !pods.pod.names_root() && !pods.pod.has_container(ContainerKind::Init);
    if let Some(field) = pods.pod.missing_fs_group().filter(|_| is_exposed) {
        findings.push(Finding::warning(
            &field,
            "without `fsGroup` the broker cannot write to storage that is mounted as root, and exits",
            "set `fsGroup: 1000`, unless the platform assigns one",
        ));
    }
}
