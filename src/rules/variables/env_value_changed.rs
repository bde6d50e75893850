use crate::broker::FaultKind;
use crate::deployment::BrokerNode;
use crate::hocon::{self, Origin};
use crate::report::{Edit, Finding, Fix, say};
use crate::rules::changed_values::{effect, severity_for};
use crate::rules::{Check, Rule};

rule! {
    /// The broker silently changes the value of an `EMQX_*` variable.
    ///
    /// It reads each value as HOCON: `#` and `//` start a comment, spaces between words are dropped, and
    /// `007` is 7. A password that is cut short locks its owner out and lets a weaker one in. Only settings
    /// that hold free text are reported, and the value is never shown. Values from a Secret cannot be
    /// checked, but are read in the same way.
    ///
    /// This is a warning for the cookie and for descriptions, which work whatever they hold.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - name: EMQX_DASHBOARD__DEFAULT_PASSWORD
    ///           value: one#two
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - name: EMQX_DASHBOARD__DEFAULT_PASSWORD
    ///           value: '"one#two"'
    /// ```
    ///
    /// ## Fix
    /// In files only, since it changes what a running broker uses: the value is put in double quotes, unless
    /// anything else in the template names the variable.
    Rule::new("env-value-changed", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    for fault in &node.boot.faults {
        let FaultKind::ChangedVariable(change) = fault.kind else { continue };
        let Some(setting) = node.setting(&fault.key, fault.origin) else { continue };
        let message = say!("EMQX reads {} as HOCON, and {}", setting.name(), effect(change));
        let help = "put double quotes inside the value: '\"...\"'";
        findings
            .push(setting.finding(severity_for(&fault.key), message, help).with_fix(fix(node, fault.origin)));
    }
}

fn fix(node: &BrokerNode, origin: Origin) -> Option<Fix> {
    let (Some(container), Origin::Variable(index)) = (&node.container, origin) else { return None };
    let entry = node.entry(index)?;
    // Whatever else reads the variable would get the quotes too.
    let value = Some(entry.value())
        .filter(|_| !entry.name().is_some_and(|name| container.env.is_used_by_others(name)))?;
    // What a reference expands to may need escaping of its own.
    let quoted = hocon::quote(value.as_written.filter(|text| !text.contains("$("))?.trim())?;
    Some(Fix::for_files("quoted the value", vec![Edit::Set(value.field, quoted.into())]))
}
