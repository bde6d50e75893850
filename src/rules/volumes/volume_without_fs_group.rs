use crate::operator::Cluster;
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
    Rule::new("volume-without-fs-group", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let template = &cluster.cores().template;
    let runs_as_root = ["podSecurityContext", "containerSecurityContext"]
        .iter()
        .any(|context| template.spec.json[context]["runAsUser"] == 0);
    // An init container may well be there to change the owner.
    if !template.has_fs_group()
        && template.is_persistent()
        && !runs_as_root
        && template.list("initContainers").is_empty()
    {
        findings.push(Finding::warning(
            &template.spec.at("podSecurityContext.fsGroup").field,
            "without `fsGroup` the broker cannot write to storage that is mounted as root, and exits",
            "set `fsGroup: 1000`, unless the platform assigns one",
        ));
    }
}
