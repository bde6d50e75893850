use crate::broker::releases::{
    EMQX_4, TWO_EDITIONS, UP_TO_5_1_0, WITHOUT_BASE_HOCON, WITHOUT_BOOTSTRAP_USERS,
};
use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// This operator release cannot manage this broker release.
    ///
    /// | Operator | Broker | Outcome |
    /// | --- | --- | --- |
    /// | any | EMQX 4 | error: it has no v5 API |
    /// | 2.0, 2.1 | 5.1 and later | error: the operator cannot log in |
    /// | 2.2 | before 5.1.1 | warning: unsupported, and roll-outs have stalled |
    /// | 2.3, 3 | open source | error: each pass fails on an API that only Enterprise has |
    /// | 2.3, 3 | before 5.8.4 | error if there is a config: the broker does not read `base.hocon` |
    /// | 2.3, 3 | before 5.9 | warning: unsupported |
    ///
    /// A floating tag counts only if every release behind it is affected.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate:
    ///     spec: {replicas: 1}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/1202>
    Rule::new("broker-unsupported", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let (broker, operator) = (cluster.broker(), cluster.operator);
    let is = |releases| broker.is_in(releases) == Certainty::Always;
    let has_config = cluster.config().root().is_some_and(|root| root.fields().next().is_some());
    let (severity, outcome, help) = if is(EMQX_4) {
        (
            Severity::Error,
            "it has no v5 API, so the cluster is never Ready",
            "use EMQX 5, or the kinds EmqxBroker and EmqxEnterprise",
        )
    } else if operator.is(releases::BEFORE_2_2) && is(WITHOUT_BOOTSTRAP_USERS) {
        (
            Severity::Error,
            "the operator cannot log in, and makes no replicants or listeners Service",
            "use EMQX 5.0, or operator 2.2 with v2beta1",
        )
    } else if operator.is(releases::SERIES_2_2) && is(UP_TO_5_1_0) {
        (Severity::Warning, "roll-outs can stall with the old pods left running", "use EMQX 5.1.1 or later")
    } else if operator.is(releases::NEEDS_ENTERPRISE) && broker.is_open_source() == Certainty::Always {
        (
            Severity::Error,
            "every pass fails on an API that only Enterprise has",
            "use EMQX 5.9 or later, or operator 2.2",
        )
    } else if operator.is(releases::MOUNTS_BASE_HOCON) && is(WITHOUT_BASE_HOCON) && has_config {
        (
            Severity::Error,
            "the broker does not read `base.hocon`, and starts without your config",
            "use EMQX 5.9 or later, or operator 2.2",
        )
    } else if operator.is(releases::FROM_2_3) && is(TWO_EDITIONS) {
        (Severity::Warning, "it is made for 5.9 and later", "use EMQX 5.9 or later, or operator 2.2")
    } else {
        return;
    };
    // A rebuilt image's name and tag are only hints, unless the settings vouch for them.
    let is_proven = operator.is_known() && (broker.is_official || broker.is_vouched_for);
    let message = say!("{} does not support {}: {}", operator, broker, outcome);
    findings.push(Finding::new(
        if is_proven { severity } else { Severity::Warning },
        &cluster.emqx.image.field,
        message,
        help,
    ));
}
