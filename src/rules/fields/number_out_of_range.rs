use crate::deployment::Cluster;
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// A number that the API server stores is too large for the operator to read.
    ///
    /// The operator reads all EMQX resources as one list, which then fails. It sees no change to any cluster, and
    /// exits after its next restart. Ports, counts and probe settings have 32 bits.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec: {maxUnavailable: 9999999999}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec: {maxUnavailable: 100%}
    /// ```
    Rule::new("number-out-of-range", Check::Cluster(check)).protecting_the_operator()
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for field in cluster.emqx.oversized_numbers() {
        let message = "this does not fit in 32 bits, so the operator can read no EMQX resource at all";
        findings.push(Finding::error(&field, message, "write a number up to 2147483647"));
    }
}
