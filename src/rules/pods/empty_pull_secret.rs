use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Edit, Finding, Fix, say};
use crate::rules::{Check, Rule};

rule! {
    /// An entry of `imagePullSecrets` without a name crashes the operator.
    ///
    /// A Helm value that is left empty renders as one. The operator cannot compare pod templates that have it, does not
    /// look at that error, and panics. One process serves every cluster. Under 2.2.1 to 2.2.3 and 2.3.0 only this one
    /// is stuck.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   imagePullSecrets:
    ///     - name: ""
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   imagePullSecrets: []
    /// ```
    ///
    /// ## Fix
    /// In files only: the entry is removed.
    Rule::new("empty-pull-secret", Check::Cluster(check)).on(releases::TRIPS_OVER_TEMPLATE_COMPARISON).protecting_the_operator()
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for (entry, _) in cluster.emqx.pull_secrets().filter(|(_, name)| name.is_blank()) {
        let operator = cluster.operator;
        let message = if operator.is(releases::CHECKS_TEMPLATE_COMPARISON) {
            say!("this entry has no name, so every pass of {} fails", operator)
        } else {
            say!("this entry has no name, which crashes {} {}", operator, operator.reach_of_panic())
        };
        let fix = Fix::for_files("removed the entry", vec![Edit::Remove(entry.clone())]);
        findings.push(Finding::error(&entry, message, "name a Secret, or remove the entry").with_fix(fix));
    }
}
