use super::startup::{Startup, for_each_role};
use crate::broker::FaultKind;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// Settings are each valid, but the broker refuses them together.
    ///
    /// Examples are `fail_if_no_peer_cert` without `verify_peer`, an `https://` authenticator without TLS,
    /// a high watermark below its low one, and durable sessions on open source 5.8.
    ///
    /// This is a warning if one side is a default that `envFrom`, an `include` or a custom image may
    /// change.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.ssl.default.ssl_options.fail_if_no_peer_cert = true
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.ssl.default.ssl_options {
    ///         verify = verify_peer
    ///         fail_if_no_peer_cert = true
    ///       }
    /// ```
    Rule::new("conflicting-settings", Check::Cluster(|cluster, findings| for_each_role(cluster, findings, inspect)))
}

pub(super) fn inspect(startup: &Startup, findings: &mut Vec<Finding>) {
    for fault in &startup.boot.faults {
        let FaultKind::Conflict(conflict) = fault.kind else { continue };
        let Some(setting) = startup.setting(&fault.key, fault.origin) else { continue };
        let (severity, outcome) = startup.refusal(fault);
        findings.push(setting.finding(
            severity,
            say!("{} {}: {}", setting.name(), conflict.problem, outcome),
            conflict.help,
        ));
    }
}
