use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Edit, Finding, Fix, say};
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// A replicant template with 0 replicas freezes the cluster's status.
    ///
    /// These releases make an empty ReplicaSet and then stop updating their list of nodes. The cluster never becomes
    /// Ready, and a core pod that restarts stays out of the listeners Service.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.10}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   replicantTemplate:
    ///     spec:
    ///       replicas: 0
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.10}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    /// ```
    ///
    /// ## Fix
    /// A default: the template is dropped, but only where there was none before, because these releases crash when
    /// a running cluster loses it.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/996>
    Rule::new("zero-replicants", Check::Cluster(check)).on(releases::STALLS_ON_ZERO_REPLICANTS)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let template = cluster.emqx.template(Role::Replicant);
    let replicas = template.replicas();
    if replicas.value != Some(0) {
        return;
    }
    let message = say!(
        "with 0 replicants {} never sees the cluster as Ready, and restarted cores get no traffic",
        cluster.operator
    );
    let had_template =
        cluster.stored.as_ref().is_some_and(|stored| stored.template(Role::Replicant).is_written());
    findings.push(if had_template {
        Finding::error(
            &replicas.field,
            message,
            "keep at least 1 replicant until the operator is 2.2.12 or later",
        )
    } else {
        Finding::error(&replicas.field, message, "remove `replicantTemplate`").with_fix(Fix::at_admission(
            "dropped the replicant template",
            vec![Edit::Remove(template.field().clone())],
        ))
    });
}
