use crate::broker::FaultKind;
use crate::deployment::BrokerNode;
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
    Rule::new("conflicting-settings", Check::Node(check))
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    for fault in &node.boot.faults {
        let FaultKind::Conflict(conflict) = fault.kind else { continue };
        let Some(setting) = node.setting(&fault.key, fault.origin) else { continue };
        let (severity, outcome) = node.refusal(fault);
        findings.push(setting.finding(
            severity,
            say!("{} {}: {}", setting.name(), conflict.problem, outcome),
            conflict.help,
        ));
    }
}
