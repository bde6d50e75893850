use crate::operator::{Cluster, Obstacle};
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// The config text is beyond what this policy will read.
    ///
    /// The limits are 1 MiB of text, 64 levels of nesting, and 8 MiB after substitutions. A ConfigMap holds no more
    /// than the first, no setting lies as deep as the second, and a few lines that double each other pass the third
    /// and would keep a broker from ever starting. Nothing else about such a config can be checked.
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
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let config = &cluster.config;
    if let Some(Obstacle::Limit(error)) = config.obstacle() {
        let finding = Finding::error(&config.field, format!("the config is not read: {error}"), error.help());
        findings.push(finding.with_span(error.span).with_subject(config.text.unwrap_or_default()));
    }
}
