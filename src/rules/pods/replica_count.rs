use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, Severity, say};
use crate::resource::{ApiVersion, Role};
use crate::rules::{Check, Rule};

rule! {
    /// A number of replicas with which the cluster never becomes Ready.
    ///
    /// A negative number is refused by the API server, after the resource was stored. Operator 2.2 matches nodes to
    /// pods by prefix, so from 11 cores on it counts pod 10 twice. Operator 2.2.0 accepts only 2 to 4 cores. No cores
    /// at all is a way to pause a cluster, and so a warning, unless replicants are left with nothing to join.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 12
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.7.2
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    ///   replicantTemplate:
    ///     spec:
    ///       replicas: 9
    /// ```
    Rule::new("replica-count", Check::Cluster(check))
}

const MOST_CORES_TOLD_APART: i64 = 10;

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let operator = cluster.operator;
    for template in Role::BOTH.map(|role| cluster.emqx.template(role)) {
        let Some(count) = template.replicas().value else { continue };
        let has_replicants = cluster.deployment.replicants().is_some_and(|pods| pods.replicas.is_some());
        let (severity, message, help) = match (template.role, count) {
            // From v2 the CRD has a minimum of its own.
            (_, ..0) if cluster.emqx.api >= ApiVersion::V2 => continue,
            (_, ..0) => (
                Severity::Error,
                "the API server refuses a negative number of pods".into(),
                "write 1 or more",
            ),
            (Role::Replicant, _) => continue,
            (_, ..2 | 5..) if operator.is(releases::WANTS_TWO_TO_FOUR_CORES) => (
                Severity::Error,
                say!("{} accepts only 2 to 4 cores", operator),
                "write 2, 3 or 4, or upgrade the operator",
            ),
            (_, 0) if has_replicants => (
                Severity::Error,
                "with no cores the replicants have nothing to join".into(),
                "run at least 2 cores",
            ),
            (_, 0) => (
                Severity::Warning,
                "with no cores the cluster is down, and never Ready".into(),
                "run at least 1 core",
            ),
            _ if count > MOST_CORES_TOLD_APART && operator.is(releases::SERIES_2_2) => (
                if operator.is_known() { Severity::Error } else { Severity::Warning },
                say!(
                    "{} takes core 10 for core 1 as well, so with over 10 cores the cluster is never Ready",
                    operator
                ),
                "run at most 10 cores, and grow with replicants",
            ),
            _ => continue,
        };
        findings.push(Finding::new(severity, &template.replicas().field, message, help).about_fault(help));
    }
}
