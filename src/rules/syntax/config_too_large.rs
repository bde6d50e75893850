use std::mem::discriminant;

use crate::broker::FaultKind;
use crate::operator::{Cluster, Obstacle};
use crate::report::{Finding, Shown, say};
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
    Rule::new("config-too-large", Check::Cluster(check))
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let config = &cluster.config;
    if let Some(Obstacle::Limit(error)) = config.obstacle() {
        let finding = Finding::error(&config.field, say!("the config is not read: {}", error), error.help());
        findings.push(finding.with_span(error.span).about_fault(discriminant(&error.kind)));
    }
    // Once the budget is spent every later variable is over it too, so the first says it all.
    let mut variables = cluster.pods.iter().flat_map(|pods| {
        pods.boot.iter().flat_map(|boot| &boot.faults).filter_map(|fault| {
            let FaultKind::VariableOverLimit(error) = &fault.kind else { return None };
            Some((cluster.place(pods, fault.origin)?, error))
        })
    });
    if let Some((place, error)) = variables.next() {
        let name = Shown::variable(place.variable.as_deref().unwrap_or_default());
        let finding = Finding::error(&place.field, say!("`{}` is not read: {}", name, **error), error.help());
        findings.push(finding.about_clash(discriminant(&error.kind)));
    }
}
