use super::changes;
use super::startup::{Startup, for_each_role};
use crate::broker::FaultKind;
use crate::hocon::{self, Origin};
use crate::report::{Edit, Finding, Fix, say};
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
    Rule::new("env-value-changed", Check::Cluster(|cluster, findings| for_each_role(cluster, findings, inspect)))
        .standing_alone()
}

pub(super) fn inspect(startup: &Startup, findings: &mut Vec<Finding>) {
    for fault in &startup.boot.faults {
        let FaultKind::ChangedVariable(change) = fault.kind else { continue };
        let Some(setting) = startup.setting(&fault.key, fault.origin) else { continue };
        let message = say!("EMQX reads {} as HOCON, and {}", setting.name(), changes::effect(change));
        let help = "put double quotes inside the value: '\"...\"'";
        findings.push(
            setting
                .finding(changes::severity(&fault.key), message, help)
                .with_fix(fix(startup, fault.origin)),
        );
    }
}

fn fix(startup: &Startup, origin: Origin) -> Option<Fix> {
    let (Some((_, pods)), Origin::Variable(index)) = (startup.cluster, origin) else { return None };
    // Whatever else reads the variable would get the quotes too.
    if pods.env.is_used_by_others(&pods.env.variables.get(index)?.name) {
        return None;
    }
    let value = pods.env.entries.get(index)?.as_ref()?.variable_value();
    // What a reference expands to may need escaping of its own.
    let quoted = hocon::quote(value.text().filter(|text| !text.contains("$("))?.trim())?;
    Some(Fix::for_files("quoted the value", vec![Edit::Set(value.field, quoted.into())]))
}
