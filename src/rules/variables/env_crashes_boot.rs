use crate::broker::{Crash, FaultKind};
use crate::deployment::BrokerNode;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// An `EMQX_*` variable crashes the broker while it is applied.
    ///
    /// Array indexes count from 1 without gaps, and refer to the array in the config, not to the default
    /// one. Variables apply in the order of their names, so `__10` comes before `__2`. A value that is not
    /// HOCON must be Latin-1, and must not be an optional substitution or a number such as `-.5`.
    ///
    /// A gap is a warning if `envFrom`, an `include` or a custom image may fill it.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - name: EMQX_AUTHORIZATION__SOURCES__0__TYPE
    ///           value: built_in_database
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - name: EMQX_AUTHORIZATION__SOURCES__1__TYPE
    ///           value: built_in_database
    /// ```
    Rule::new("env-crashes-boot", Check::Node(check))
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    for fault in &node.boot.faults {
        let FaultKind::VariableCrash(crash) = fault.kind else { continue };
        let Some(setting) = node.setting(&fault.key, fault.origin) else { continue };
        let quote = "put double quotes inside the value: '\"...\"'";
        let (problem, help) = match crash {
            Crash::IndexBelowOne => ("has an index below 1".into(), "count elements from 1"),
            Crash::IndexAfterGap { length } => (
                say!("leaves a gap after the {} elements that its array has by then", length),
                "number elements without gaps, and from `__01` if there are ten or more",
            ),
            Crash::NoValue => ("is an optional substitution, which leaves no value".into(), quote),
            Crash::BadFloat => ("holds a number that the parser crashes on".into(), quote),
            Crash::BeyondLatin1 => ("has characters beyond Latin-1 outside double quotes".into(), quote),
        };
        let (severity, outcome) = node.refusal(fault);
        findings.push(setting.finding(severity, say!("{} {}: {}", setting.name(), problem, outcome), help));
    }
}
