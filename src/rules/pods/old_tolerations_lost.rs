use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::resource::ApiVersion;
use crate::rules::{Check, Rule};

rule! {
    /// The tolerations are written as `toleRations`, which operator 2.3 accepts and then loses.
    ///
    /// Its v2beta1 schema still has the old spelling. The resource is stored as v2, which does not, so the pods get none of
    /// these tolerations and cannot run on the tainted nodes.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.3.0}
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 1
    ///       toleRations: [{key: pool, value: mqtt, effect: NoSchedule}]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.3.0}
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 1
    ///       tolerations: [{key: pool, value: mqtt, effect: NoSchedule}]
    /// ```
    Rule::new("old-tolerations-lost", Check::Cluster(check))
.on(releases::LOSES_OLD_TOLERATIONS)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let roles = cluster
        .deployment
        .pods
        .iter()
        .map(|pods| pods.role)
        .filter(|_| cluster.emqx.api == ApiVersion::V2beta1);
    for field in roles.filter_map(|role| cluster.emqx.template(role).tolerations_in_old_spelling()) {
        let message = say!(
            "{} stores the resource as v2, which has no such field, so the pods lack these tolerations",
            cluster.operator
        );
        findings.push(Finding::error(&field, message, "list them under `tolerations`"));
    }
}
