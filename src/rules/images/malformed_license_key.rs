use crate::broker::{FaultKind, LicenseFault};
use crate::deployment::BrokerNode;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The licence key is not in the form of one.
    ///
    /// EMQX Enterprise checks `license.key` before it starts. It takes a signed key, a `file://` path,
    /// `default` (from 5.4) or `evaluation` (from 5.9). The start script reads `EMQX_LICENSE__KEY` as it
    /// is, so quotes around it are part of the key. Signatures and expiry dates are not checked here.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx-enterprise:5.8.11
    ///   config:
    ///     data: |
    ///       license.key = "REPLACE_WITH_YOUR_KEY"
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx-enterprise:5.8.11
    ///   config:
    ///     data: |
    ///       license.key = default
    /// ```
    Rule::new("malformed-license-key", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    for fault in &node.boot.faults {
        let FaultKind::License(kind) = fault.kind else { continue };
        let Some(setting) = node.setting(&fault.key, fault.origin) else { continue };
        let (problem, help) = match kind {
            LicenseFault::Malformed => {
                ("is not a licence key", "give the whole key as it was issued, best from a Secret")
            }
            LicenseFault::WordTooNew => (
                "names a built-in licence that this release lacks",
                "remove it to get the trial licence: `default` needs 5.4, and `evaluation` 5.9",
            ),
            LicenseFault::QuotedVariable => {
                ("has quotes, which the start script takes for part of the key", "remove the inner quotes")
            }
        };
        let (severity, outcome) = node.refusal(fault);
        findings.push(setting.finding(severity, say!("{} {}: {}", setting.name(), problem, outcome), help));
    }
}
