use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// A negative `revisionHistoryLimit` crashes the operator.
    ///
    /// It does not mean "no limit". Once the cluster is Ready the operator sets out to delete more old sets of pods
    /// than there are, and panics. One process serves every cluster. Under 2.3.0 only this one is affected.
    ///
    /// ## Bad
    /// ```yaml
    /// spec: {image: "emqx/emqx:5.8.9", revisionHistoryLimit: -1}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec: {image: "emqx/emqx:5.8.9", revisionHistoryLimit: 10}
    /// ```
    Rule::new("negative-history-limit", Check::Cluster(check)).on(releases::TRUSTS_HISTORY_LIMIT).protecting_the_operator()
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    if let Some(limit) =
        cluster.emqx.revision_history_limit().filter(|limit| limit.value.is_some_and(|count| count < 0))
    {
        let message =
            say!("a negative limit crashes {} {}", cluster.operator, cluster.operator.reach_of_panic());
        findings.push(Finding::error(
            &limit.field,
            message,
            "write how many old sets of pods to keep, or remove it",
        ));
    }
}
