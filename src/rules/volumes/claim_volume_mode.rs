use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Edit, Finding, Fix, say};
use crate::rules::{Check, Rule};

rule! {
    /// The data claim's `volumeMode` is not `Filesystem`.
    ///
    /// The data directory cannot be a block device. Operator 2.2.0 also needs the mode written out: it takes the API
    /// server's default for a difference, updates the StatefulSet in a loop and never gets to the replicants.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.0}
    /// spec:
    ///   image: emqx/emqx:5.1.6
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 5Gi}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.0}
    /// spec:
    ///   image: emqx/emqx:5.1.6
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 5Gi}}
    ///         volumeMode: Filesystem
    /// ```
    ///
    /// ## Fix
    /// A default: a missing mode becomes `Filesystem`.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/905>
    Rule::new("claim-volume-mode", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let Some(claim) = &cluster.cores().pod.claim else { return };
    let (mode, help) = (claim.volume_mode(), "set `volumeMode: Filesystem`");
    if mode.value.is_some_and(|mode| mode != "Filesystem") {
        findings.push(Finding::error(
            &mode.field,
            "the data directory needs a filesystem, so no pod starts",
            help,
        ));
    } else if !mode.is_set && claim.is_readable() && cluster.operator.is(releases::LOOPS_WITHOUT_VOLUME_MODE)
    {
        let message = say!(
            "without `volumeMode`, {} updates the StatefulSet in a loop, and gets no further",
            cluster.operator
        );
        let fix =
            Fix::at_admission("set Filesystem", vec![Edit::Set(mode.field.clone(), "Filesystem".into())]);
        findings.push(Finding::error(&mode.field, message, help).with_fix(fix));
    }
}
