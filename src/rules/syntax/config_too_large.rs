use std::mem::discriminant;

use crate::broker::FaultKind;
use crate::deployment::BrokerNode;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The config or a variable is beyond what this policy will read.
    ///
    /// A text may have 1 MiB and nest 64 levels deep. The config and the `EMQX_*` variables of both templates may
    /// together have 8 MiB after substitutions. A ConfigMap holds no more than the first, no setting lies as deep as
    /// the second, and a few lines that double each other pass the third and would keep a broker from ever starting.
    /// Nothing else about such a text can be checked.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       a = [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
    ///       ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       log.console.level = warning
    /// ```
    Rule::new("config-too-large", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    if let Some((error, _)) = node.config.error.as_ref().filter(|(error, _)| error.is_limit()) {
        let finding =
            Finding::error(&node.config.field, say!("the config is not read: {}", error), error.help());
        findings.push(finding.with_span(error.span).about_fault(discriminant(&error.kind)));
    }
    // Once the budget is spent every later variable is over it too, so the first says it all.
    let mut variables = node.boot.faults.iter().filter_map(|fault| {
        let FaultKind::VariableOverLimit(error) = &fault.kind else { return None };
        Some((node.place(fault.origin)?, &**error))
    });
    if let Some((place, error)) = variables.next() {
        let finding =
            Finding::error(&place.field, say!("{} is not read: {}", place.name(""), error), error.help());
        findings.push(finding.about_clash(discriminant(&error.kind)));
    }
}
