use crate::operator::{Cluster, releases};
use crate::report::{Finding, say};
use crate::resource::same_meaning;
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
    const KEY: &str = "topologySpreadConstraints";
    let Some(own) = cluster.replicants().map(|pods| pods.template.spec.get(KEY)) else { return };
    if !own.is_empty() && !same_meaning(own.json, &cluster.cores().template.spec.json[KEY]) {
        let message = say!("{} ignores these, and gives replicants the cores' constraints", cluster.operator);
        findings.push(Finding::warning(
            &own.field,
            message,
            "put the same constraints on the cores, or upgrade to 2.2.29",
        ));
    }
}
