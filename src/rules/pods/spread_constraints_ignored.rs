use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// The replicants' `topologySpreadConstraints` have no effect.
    ///
    /// These releases give replicants the cores' constraints instead of their own.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.28}
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   replicantTemplate:
    ///     spec:
    ///       topologySpreadConstraints:
    ///         - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.28}
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   coreTemplate:
    ///     spec:
    ///       topologySpreadConstraints:
    ///         - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
    ///   replicantTemplate:
    ///     spec: {}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/pull/1122>
    Rule::new("spread-constraints-ignored", Check::Cluster(check)).on(releases::IGNORES_REPLICANT_SPREAD)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let [cores, replicants] = Role::BOTH.map(|role| cluster.emqx.template(role));
    if let Some(field) = cluster.deployment.replicants().and_then(|_| replicants.spread_unlike(cores)) {
        let message = say!("{} ignores these, and gives replicants the cores' constraints", cluster.operator);
        findings.push(Finding::warning(
            &field,
            message,
            "put the same constraints on the cores, or upgrade to 2.2.29",
        ));
    }
}
