use crate::broker::FaultKind;
use crate::deployment::BrokerNode;
use crate::report::{Finding, Severity, say};
use crate::rules::access::root_meant;
use crate::rules::advice::for_stray_key;
use crate::rules::{Check, Rule};

rule! {
    /// The broker ignores a root of the config, and everything under it.
    ///
    /// It starts, with a line in its log. The usual causes are a setting from EMQX 4, a typo, and a root of
    /// another release or edition, such as `license` on open source. A root that a substitution reads is
    /// not reported.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listener.tcp.external = 1883
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.bind = 1883
    /// ```
    Rule::new("ignored-config-root", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let faults = node.boot.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::UnknownRoot));
    for (earlier, fault) in faults.filter(|fault| node.is_current(fault)).enumerate() {
        if node.is_substituted(&fault.key) || root_meant(node, fault).is_some() {
            continue;
        }
        let Some(setting) = node.stray_setting(fault) else { continue };
        let help = for_stray_key(node, fault, &setting, earlier).unwrap_or_else(|| "remove it".into());
        let message = say!("{} is not a known root: {} ignores it", setting.name(), node.judge());
        findings.push(setting.finding(Severity::Warning, message, help));
    }
}
