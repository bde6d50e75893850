use crate::report::Finding;
use crate::resource::Rebalance;
use crate::rules::{Check, Rule};

rule! {
    /// A Rebalance cannot be edited.
    ///
    /// It is a job that starts once. The operator's webhook refuses a change; without that webhook the change is ignored.
    ///
    /// ## Bad
    /// ```yaml
    /// kind: Rebalance
    /// spec:
    ///   instanceName: broker
    ///   rebalanceStrategy: {connEvictRate: 10}
    /// ---
    /// kind: Rebalance
    /// spec:
    ///   instanceName: broker
    ///   rebalanceStrategy: {connEvictRate: 100}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// kind: Rebalance
    /// spec:
    ///   instanceName: broker
    ///   rebalanceStrategy: {connEvictRate: 10}
    /// ---
    /// kind: Rebalance
    /// spec:
    ///   instanceName: broker
    ///   rebalanceStrategy: {connEvictRate: 10, sessEvictRate: 500}
    /// ```
    Rule::new("rebalance-changed", Check::RebalanceChange(check))
}

fn check(old: &Rebalance, new: &Rebalance, findings: &mut Vec<Finding>) {
    if !new.may_be_the_same_as(old) {
        findings.push(Finding::error(
            new.spec_field(),
            "a Rebalance runs once with the settings it was made with",
            "delete it, and create a new one",
        ));
    }
}
