use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// Operator 3 refuses a config that sets `node.cookie`.
    ///
    /// The CRD stores it, and the controller then declines to reconcile the resource.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v3beta1
    /// spec:
    ///   image: emqx/emqx:6.2.0
    ///   config:
    ///     roots:
    ///       node: {cookie: example}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v3beta1
    /// spec:
    ///   image: emqx/emqx:6.2.0
    /// ```
    Rule::new("cookie-in-config-roots", Check::Cluster(check)).on(releases::FROM_3)
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    const KEY: &str = "node.cookie";
    if cluster.config().root().is_some_and(|root| root.at(KEY).is_some()) {
        let message = say!(
            "{} refuses a config that sets `{}`, and does not reconcile the resource",
            cluster.operator,
            KEY
        );
        findings.push(
            Finding::error(
                &cluster.config().field.key("node").key("cookie"),
                message,
                "remove it: the operator makes the cookie",
            )
            .with_key(KEY),
        );
    }
}
