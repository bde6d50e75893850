use crate::broker::releases::WRITES_ARCHIVE_TO_DISK;
use crate::operator::Cluster;
use crate::report::{Certainty, Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// An early EMQX 5.0 cannot form a cluster on a read-only root filesystem.
    ///
    /// Up to 5.0.12 a core writes an archive to its working directory when a peer joins. The first node runs, and
    /// every other one crashes.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2alpha1
    /// spec:
    ///   image: emqx/emqx:5.0.9
    ///   coreTemplate:
    ///     spec:
    ///       containerSecurityContext: {readOnlyRootFilesystem: true}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2alpha1
    /// spec:
    ///   image: emqx/emqx:5.0.26
    ///   coreTemplate:
    ///     spec:
    ///       containerSecurityContext: {readOnlyRootFilesystem: true}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx/issues/9402>
    Rule::new("read-only-root-filesystem", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let spec = &cluster.cores().template.spec;
    // A floating tag has long since moved past these releases.
    let is_affected = cluster.broker.is_in(WRITES_ARCHIVE_TO_DISK) == Certainty::Always;
    if is_affected
        && cluster.nodes().is_some_and(|nodes| nodes > 1)
        && spec.json["containerSecurityContext"]["readOnlyRootFilesystem"] == true
    {
        findings.push(Finding::error(
            &spec.at("containerSecurityContext.readOnlyRootFilesystem").field,
            say!(
                "{} writes to its working directory when a peer joins, so every node but the first crashes",
                cluster.broker
            ),
            "set it to false, or use EMQX 5.0.13 or later",
        ));
    }
}
