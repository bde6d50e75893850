use crate::deployment::Cluster;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// A number that the API server stores is too large for the operator to read.
    ///
    /// The operator reads all EMQX resources as one list, which then fails. It sees no change to any cluster, and
    /// exits after its next restart. Ports, counts and probe settings have 32 bits.
    ///
    /// The same holds for a quantity with a fraction in its exponent, such as `1e1.5`, which fits the CRD's pattern.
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
    for (field, is_quantity) in cluster.emqx.unreadable_numbers() {
        let (fault, help) = match is_quantity {
            true => ("has a fraction in its exponent", "write an amount such as `500m` or `2Gi`"),
            false => ("does not fit in 32 bits", "write a number up to 2147483647"),
        };
        findings.push(Finding::error(
            &field,
            say!("this {}, so the operator can read no EMQX resource at all", fault),
            help,
        ));
    }
}
