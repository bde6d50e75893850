use crate::broker::releases::WRITES_ARCHIVE_TO_DISK;
use crate::deployment::Deployment;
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
    Rule::new("read-only-root-filesystem", Check::Deployment(check))
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    // A floating tag has long since moved past these releases.
    let is_affected = deployment.broker.is_in(WRITES_ARCHIVE_TO_DISK) == Certainty::Always;
    if is_affected
        && deployment.size().is_some_and(|nodes| nodes > 1)
        && let Some(field) = deployment.cores().pod.main.read_only_root()
    {
        findings.push(Finding::error(
            &field,
            say!(
                "{} writes to its working directory when a peer joins, so every node but the first crashes",
                deployment.broker
            ),
            "set it to false, or use EMQX 5.0.13 or later",
        ));
    }
}
