use crate::broker::{FaultKind, successor};
use crate::deployment::BrokerNode;
use crate::operator::releases;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The broker accepts a retired setting and drops it.
    ///
    /// It looks as if it worked. From 5.1, for one, `enable = false` no longer turns off a listener of the
    /// dashboard; `bind = 0` does.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       dashboard.listeners.https.enable = false
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       dashboard.listeners.https.bind = 0
    /// ```
    Rule::new("deprecated-config-key", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    // A release before the first table may still have used the key.
    if node.broker.candidates().last < node.boot.tables.builds.version() && !node.boot.tables.are_conclusive {
        return;
    }
    let faults = node.boot.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::Deprecated));
    // The webhook of these releases adds that key itself.
    let has_webhook = node.operator().is_some_and(|operator| operator.is(releases::BEFORE_2_2));
    for fault in
        faults.filter(|fault| node.is_current(fault) && !(has_webhook && fault.key == "node.etc_dir"))
    {
        let Some(setting) = node.setting(&fault.key, fault.origin) else { continue };
        let is_dashboard_switch =
            fault.key.starts_with("dashboard.listeners.") && fault.key.ends_with(".enable");
        let help = match successor(&fault.path, node.boot.tables.builds) {
            _ if is_dashboard_switch => "remove it: the listener runs unless its `bind` is 0".into(),
            Some(path) => say!("set {} instead", setting.spelt_alike(&path.map(String::from))),
            None => "remove it".into(),
        };
        let message = say!("{} is deprecated: {} drops it", setting.name(), node.judge());
        findings.push(setting.finding(Severity::Warning, message, help));
    }
}
