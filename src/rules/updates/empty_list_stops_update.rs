use super::configs;
use crate::deployment::Cluster;
use crate::hocon::{Node, Segment, Value};
use crate::operator::{changes, changes_a_setting, releases};
use crate::report::{Finding, Severity, Shown, say};
use crate::rules::setting::MOST_SUGGESTIONS;
use crate::rules::{Check, Rule};

rule! {
    /// An update changes a config that holds an empty list, on which operator 2.3.0 panics.
    ///
    /// A new cluster gets the text as it is. For a running one the operator prints the whole config, whichever key or comment
    /// has changed, and its printer reads the first element of every list. It then panics on every pass over this cluster: the
    /// brokers never get the change, and no pod or Service is updated. A list inside another list is safe, and so is one under a
    /// root that is read only at boot. An edit of only comments or layout has the same effect, but the policy never denies
    /// one, so it gets a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate: {spec: {replicas: 1}}
    ///   config:
    ///     data: |
    ///       authorization.sources = []
    /// ---
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate: {spec: {replicas: 1}}
    ///   config:
    ///     data: |
    ///       authorization.sources = []
    ///       log.console.level = info
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate: {spec: {replicas: 1}}
    ///   config:
    ///     data: |
    ///       authorization.sources = []
    /// ---
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate: {spec: {replicas: 1}}
    ///   config:
    ///     data: |
    ///       log.console.level = info
    /// ```
    Rule::new("empty-list-stops-update", Check::Change(check))
.on(releases::PANICS_ON_EMPTY_LIST)
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let Some((before, root)) = configs(old, new) else { return };
    // The operator takes an empty stored text for a first pass, and sends nothing.
    if old.config().text().is_none_or(str::is_empty) || old.config().text() == new.config().text() {
        return;
    }
    let severity = if changes_a_setting(before, root) { Severity::Error } else { Severity::Warning };
    let first = findings.len();
    root.walk(&mut |path, _, node: &Node| {
        let is_printed = match path {
            [Segment::Key("cluster")] | [Segment::Key("cluster"), Segment::Key("links"), ..] => true,
            [Segment::Key(root), ..] => !changes::read_only_roots(new.operator, new.broker()).contains(root),
            _ => false,
        };
        if is_printed
            && matches!(&node.value, Value::Array(it) if it.is_empty())
            && findings.len() - first < MOST_SUGGESTIONS
        {
            let key = Segment::dotted(path);
            let message = say!(
                "`{}` is an empty list, and {} panics on printing it for the running brokers",
                Shown::name(&key),
                new.operator
            );
            let help = "move it to an `EMQX_*` variable with the value `[]`, or upgrade the operator";
            findings.push(
                Finding::new(severity, &new.config().field, message, help)
                    .with_key(&key)
                    .with_span(node.key_span()),
            );
        }
        is_printed && node.as_object().is_some()
    });
}
