use crate::deployment::BrokerPods;
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// The cores have no persistent storage.
    ///
    /// Users, rules, retained messages and everything set through the dashboard are lost when all cores restart together.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 5Gi}}
    /// ```
    Rule::new("ephemeral-storage", Check::Pod(check)).opt_in()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    if let Some(claim) = pods.pod.claim.as_ref().filter(|_| !pods.is_persistent) {
        let message = "without a claim the cores keep their data on an `emptyDir`, and lose it when they restart together";
        findings.push(Finding::error(claim.field(), message, "add a claim with `accessModes` and a size"));
    } else if pods.node.operator().is_none() && !pods.is_persistent {
        let message = "the pods keep their data on no lasting volume, and lose it when they restart together";
        findings.push(Finding::error(
            &pods.pod.spec_field("volumes"),
            message,
            "mount a claim at /opt/emqx/data",
        ));
    }
}
