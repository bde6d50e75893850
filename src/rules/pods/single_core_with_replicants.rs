use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::Finding;
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// Replicants depend on a single core.
    ///
    /// Replicants keep no data of their own. Whenever the one core restarts, they cannot record sessions or routes.
    /// Operator 3 refuses this outright.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   coreTemplate:
    ///     spec: {replicas: 1}
    ///   replicantTemplate:
    ///     spec: {replicas: 3}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   coreTemplate:
    ///     spec: {replicas: 2}
    ///   replicantTemplate:
    ///     spec: {replicas: 3}
    /// ```
    Rule::new("single-core-with-replicants", Check::Cluster(check)).on(releases::ALLOWS_ONE_CORE_WITH_REPLICANTS)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    if cluster.cores().replicas == Some(1) && cluster.deployment.replicants().is_some() {
        let field = cluster.emqx.template(Role::Core).replicas().field;
        findings.push(Finding::warning(
            &field,
            "the replicants have no core left while the only one restarts",
            "run at least 2 cores",
        ));
    }
}
