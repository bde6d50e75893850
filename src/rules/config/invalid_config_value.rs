use crate::broker::{Expected, FaultKind, remedy};
use crate::deployment::BrokerNode;
use crate::report::{Finding, say};
use crate::rules::setting::MOST_SUGGESTIONS;
use crate::rules::{Check, Rule};

rule! {
    /// A setting has a value that the broker refuses.
    ///
    /// Sizes are `KB`, `MB` or `GB`, never `Mi`; switches are `true` or `false`, never `on`; words are
    /// case-sensitive. The help lists what the setting takes. The value itself is never repeated, since it
    /// may be a secret.
    ///
    /// This is a warning if only some of the releases that the image may hold refuse the value, or if the
    /// image may be newer than the schema tables.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = 4Mi
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = 4MB
    /// ```
    Rule::new("invalid-config-value", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let mut earlier = 0;
    for fault in &node.boot.faults {
        let FaultKind::Invalid { expected, written } = &fault.kind else { continue };
        let Some(setting) = node.setting(&fault.key, fault.origin) else { continue };
        let (severity, outcome) = node.refusal(fault);
        let problem =
            if matches!(expected, Expected::Name) { "is not a valid name" } else { "has an invalid value" };
        let help = remedy(fault, expected, written.as_deref(), earlier < MOST_SUGGESTIONS);
        findings.push(setting.finding(severity, say!("{} {}: {}", setting.name(), problem, outcome), help));
        earlier += 1;
    }
}
