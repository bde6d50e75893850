use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// Removing the template leaves its replicants running.
    ///
    /// The operator stops looking at their ReplicaSet, but does not delete it. The pods stay, unmanaged.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   replicantTemplate:
    ///     spec: {replicas: 2}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.7.2
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   replicantTemplate:
    ///     spec: {replicas: 0}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.7.2
    /// ```
    Rule::new("live-replicants-removed", Check::Change(check)).on(releases::ABANDONS_REMOVED_REPLICANTS)
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let template = new.emqx.template(Role::Replicant);
    if old.deployment.replicants().is_some() && !template.is_written() {
        let message = say!(
            "{} leaves the running replicants behind, unmanaged, when their template is removed",
            new.operator
        );
        findings.push(Finding::error(
            template.field(),
            message,
            "set `replicas: 0` first, and remove the template once they are gone",
        ));
    }
}
