use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// Removing the template of running replicants crashes the operator.
    ///
    /// These releases panic, which stops them for every cluster. They cannot cope with 0 replicants either, so upgrade
    /// to 2.2.12 first, scale to 0, and then remove the template.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.10}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   replicantTemplate:
    ///     spec: {replicas: 2}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.3.2
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.10}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   replicantTemplate:
    ///     spec: {replicas: 2}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   replicantTemplate:
    ///     spec: {replicas: 1}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/1002>
    Rule::new("replicant-template-removed", Check::Change(check)).on(releases::CRASHES_ON_REMOVED_REPLICANTS).protecting_the_operator()
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let template = new.emqx.template(Role::Replicant);
    if old.deployment.replicants().is_some() && !template.is_written() {
        let message = say!(
            "removing the template of running replicants crashes {} for every cluster that it manages",
            new.operator
        );
        findings.push(Finding::error(
            template.field(),
            message,
            "upgrade the operator to 2.2.12, scale to 0, and then remove it",
        ));
    }
}
