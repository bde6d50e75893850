use crate::broker::{Fault, FaultKind, emqx4_successor, is_flattened_path};
use crate::deployment::BrokerNode;
use crate::hocon::Origin;
use crate::report::{Finding, Severity, say};
use crate::rules::access::root_meant;
use crate::rules::advice::for_stray_key;
use crate::rules::{Check, Rule};

rule! {
    /// An `EMQX_*` variable names no setting, so the broker ignores it.
    ///
    /// Levels are separated by two underscores, and an array needs an index. A variable without `__` is
    /// reported only if it is an EMQX 4 setting, or a real path with single underscores: any other may be
    /// the user's own.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - name: EMQX_DASHBOARD_DEFAULT_USERNAME
    ///           value: root
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - name: EMQX_DASHBOARD__DEFAULT_USERNAME
    ///           value: root
    /// ```
    Rule::new("ignored-env-variable", Check::Node(check))
        .standing_alone()
}

/// The start script reads this one itself, though it looks like a path.
const READ_BY_SCRIPT: &str = "log.to";

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let faults = node.boot.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::IgnoredVariable));
    let mut earlier = 0;
    for fault in faults.filter(|fault| node.is_current(fault)) {
        let Some(mut setting) = node.setting(&fault.key, fault.origin) else { continue };
        if !is_meant_as_setting(fault) || root_meant(node, fault).is_some() {
            continue;
        }
        // The fault is in the name, which an entry of `env` gives wherever its value comes from.
        if matches!(fault.origin, Origin::Variable(index) if node.entry(index).is_some_and(|it| it.name().is_some()))
        {
            setting.place.field = setting.place.field.in_resource().clone();
        }
        let help = for_stray_key(node, fault, &setting, earlier).unwrap_or_else(|| "remove it".into());
        let message = say!("{} names no setting: {} ignores it", setting.name(), node.judge());
        findings.push(setting.finding(Severity::Warning, message, help));
        earlier += 1;
    }
}

fn is_meant_as_setting(fault: &Fault) -> bool {
    fault.key != READ_BY_SCRIPT
        && (fault.path.len() > 1
            || emqx4_successor(&fault.key).is_some()
            || is_flattened_path(&fault.key, fault.builds))
}
