use super::parser_findings::{self, WRITE_THE_VALUE};
use crate::broker::{bare_gateways, tombstones};
use crate::deployment::Cluster;
use crate::operator::parser::{FaultKind, Harm, Stake};
use crate::operator::{Obstacle, releases};
use crate::report::{Finding, Severity, say};
use crate::resource::ServiceKind;
use crate::rules::{Check, Rule};

rule! {
    /// The config makes the operator's own HOCON parser panic or loop for ever.
    ///
    /// One operator serves every cluster, and it meets the same resource again each time that it restarts.
    /// Operator 2.3 recovers from a panic, so there only an endless loop stops other clusters.
    ///
    /// | Text | The operator |
    /// | --- | --- |
    /// | ends inside `${`, or inside an array after an element of several words | never returns |
    /// | a value that is not a block at `node`, `dashboard`, `dashboard.listeners` or its `http` or `https` | panics, in 2.2 and 2.3.0 |
    /// | the same at `listeners`, `listeners.<type>.<name>`, `gateway` or within a gateway | panics, in 2.2.0 to 2.2.18 |
    /// | `listeners.<type>.default = marked_for_deletion`, also in a variable, which the running broker reports back | panics, in 2.2.19 to 2.3.0 |
    /// | an enabled gateway without `listeners` | panics, in 2.3.0 |
    /// | `${a.b}` where `a` is not a block | panics |
    /// | `${?NAME}` that names no key | panics on joining or printing it |
    /// | the whole config in braces | panics, in 2.2.6 to 2.2.23 |
    /// | an unquoted duration of a minute or more, such as `60s`, in a gateway | panics, in 2.2.6 to 2.2.18 |
    /// | a value whose print it cannot read, such as an unquoted `80%` or `eu.prod` | panics, in 2.2.11 to 2.2.15 |
    /// | anything that its parser rejects | panics, in 2.2.1 to 2.2.4 |
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       dashboard.listeners.http = 18083
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       dashboard.listeners.http.bind = 18083
    /// ```
    ///
    /// ## Fix
    /// In files only: a value is put in double quotes, and rejected text is mended as for `operator-cannot-parse-config`.
    Rule::new("operator-crashes-on-config", Check::Cluster(check))
        .on(releases::USES_GO_HOCON)
        .protecting_the_operator()
        .standing_alone()
}

const STOPS_ALL: &str = "which stops it for every cluster";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let after_panic = if cluster.operator.is(releases::RECOVERS_FROM_PANICS) {
        "which stops it from managing this cluster"
    } else {
        STOPS_ALL
    };
    if let Some(Obstacle::Crash(failure)) = cluster.delivery.obstacle {
        let (fails, outcome) = if failure.cause.harm() == Harm::Hangs {
            ("loops for ever on", STOPS_ALL)
        } else {
            ("panics on", after_panic)
        };
        findings.push(parser_findings::of_failure(cluster, failure, fails, outcome));
    }
    if cluster.emqx.wants_service(ServiceKind::Listeners) {
        check_report(cluster, after_panic, findings);
    }
    for fault in cluster.delivery.faults.iter().filter(|fault| fault.kind == FaultKind::PanicsOnPrint) {
        let message = say!(
            "{} re-prints {} in a form that it panics on, {}",
            cluster.operator,
            parser_findings::name(fault),
            after_panic
        );
        findings.push(parser_findings::of_printed_value(cluster, fault, message));
    }
    for fault in cluster.delivery.faults.iter().filter(|fault| fault.kind == FaultKind::Unprintable) {
        let when = if fault.stake == Stake::HotUpdate { " when the config changes" } else { "" };
        let message = say!(
            "{} is an optional substitution that names no key, and {} panics on printing it{}, {}",
            parser_findings::name(fault),
            cluster.operator,
            when,
            after_panic
        );
        findings.push(parser_findings::of_fault(cluster, fault, message, WRITE_THE_VALUE));
    }
}

/// The operator reads the config that a running core reports, to make the listeners Service.
fn check_report(cluster: &Cluster, after_panic: &'static str, findings: &mut Vec<Finding>) {
    let (operator, node) = (cluster.operator, &cluster.cores().node);
    let mut report = |(key, origin): (String, _), severity, how: &'static str, help: &'static str| {
        let Some(setting) = node.setting(&key, origin) else { return };
        let message = say!(
            "the broker reports {} {}, and {} panics on that, {}",
            setting.name(),
            how,
            operator,
            after_panic
        );
        findings.push(setting.finding(severity, message, help));
    };
    if operator.is(releases::TRUSTS_REPORTED_LISTENERS) {
        for listener in tombstones(&node.boot.config) {
            report(listener, Severity::Error, "as a word", "set its `enable` to `false` instead");
        }
    }
    if operator.is(releases::TRUSTS_REPORTED_GATEWAYS) {
        for gateway in bare_gateways(&node.boot.config) {
            report(
                gateway,
                node.unless_set_elsewhere(),
                "without listeners",
                "give the gateway a listener, or set its `enable` to `false`",
            );
        }
    }
}
