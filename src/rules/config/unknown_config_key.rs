use crate::broker::FaultKind;
use crate::deployment::BrokerNode;
use crate::report::{Finding, say};
use crate::rules::advice::for_stray_key;
use crate::rules::{Check, Rule};

rule! {
    /// The config has a key that this release does not know.
    ///
    /// Below a known root, any unknown key stops the broker at boot. The help names the nearest valid key,
    /// the right place for a misplaced one, the releases or edition that have it, or the successor of an
    /// EMQX 4 setting.
    ///
    /// This is a warning if only some of the releases that the image may hold refuse the key, or if the
    /// image may be newer than the schema tables.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.cache_max_size = 64
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.cache.max_size = 64
    /// ```
    Rule::new("unknown-config-key", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let faults = node.boot.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::UnknownKey { .. }));
    for (earlier, fault) in faults.enumerate() {
        let Some(setting) = node.stray_setting(fault) else { continue };
        let (severity, outcome) = node.refusal(fault);
        let help = for_stray_key(node, fault, &setting, earlier).unwrap_or_else(|| "remove it".into());
        findings.push(setting.finding(
            severity,
            say!("{} is not a known setting: {}", setting.name(), outcome),
            help,
        ));
    }
}
