use super::parser_findings;
use crate::deployment::Cluster;
use crate::operator::{Obstacle, releases};
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// The broker can read the config, but the operator's own HOCON parser cannot.
    ///
    /// The operator parses the text before it does anything else, and on an error it does nothing more for the
    /// resource. (Up to 2.2.0 its webhook refuses the resource instead.) Its parser rejects, among others:
    ///
    /// - a key such as `authorization.sources.1` or `listeners.tcp.1883`;
    /// - a `#` comment in an array, unless it is the only one between a comma and the next element;
    /// - an unquoted value with `@`, and in 2.0 and 2.1 any unquoted value of several parts, such as `10MB`;
    /// - two fields on a line without a comma, and arrays or objects that are joined;
    /// - `include required(...)`, and a substitution that only an included file supplies.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.sources.1 { type = built_in_database }
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.sources = [{ type = built_in_database }]
    /// ```
    ///
    /// ## Fix
    /// In files only: a value is put in double quotes, or a comment is started with `//`.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/900>
    Rule::new("operator-cannot-parse-config", Check::Cluster(check)).on(releases::USES_GO_HOCON)
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    if let Some(Obstacle::Rejection(failure)) = cluster.delivery.obstacle {
        findings.push(parser_findings::of_failure(
            cluster,
            failure,
            "cannot parse",
            "and will not act on this resource",
        ));
    }
}
