use super::configs;
use crate::deployment::Cluster;
use crate::operator::{changes, releases};
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

use crate::broker::builds_with;
use crate::hocon::Node;

rule! {
    /// Deleting a key from the config does not undo it.
    ///
    /// In the default mode, `Merge`, the new config is laid over the running one, so a deleted listener or authenticator
    /// keeps running. `Replace` replaces only the roots that are still there. Operator 2.3.0 does not pass the mode on,
    /// and so always merges.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: listeners.tcp.own.bind = 11883}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: listeners.tcp.own.bind = 11883}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: "listeners.tcp.own { bind = 11883, enable = false }"}
    /// ```
    Rule::new("config-key-removed", Check::Change(check)).on(releases::BLUE_GREEN)
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let Some((before, after)) = configs(old, new) else { return };
    // A key that stopped the broker from booting never ran, and deleting it is the cure.
    let Some(boot) = Some(&old.cores().node.boot).filter(|boot| boot.loads()) else { return };
    let was_read = |root: &str| !builds_with(&[root.to_owned()], boot.tables.builds).is_empty();
    let can_replace = !new.operator.is(releases::IGNORES_CONFIG_MODE);
    let replaces = can_replace && new.emqx.replaces_config_roots();
    let read_only = changes::read_only_roots(new.operator, new.broker());
    let running = new.cores().config();
    let mut roots = before.fields().filter(|(root, _)| {
        !(read_only.contains(root) || replaces && after.get(root).is_some()) && was_read(root)
    });
    let Some((key, node)) = roots.find_map(|(root, node)| {
        removed(root, node, after.get(root), running.and_then(|config| config.get(root)))
    }) else {
        return;
    };
    if let Some(key) = old.config().stray_key(&key, node.key_span()) {
        let message = say!(
            "`{}` is gone from the config, but an update only overlays the running one, so it stays in force",
            key
        );
        let help = if can_replace {
            "set it to the value that you want, or use `config.mode: Replace` and keep its root"
        } else {
            "set it to the value that you want; this operator ignores `config.mode`"
        };
        findings.push(Finding::warning(&new.config().field, message, help).with_key(&key));
    }
}

/// The path of the first part of `before` that neither the new config nor a variable sets.
fn removed<'c>(
    key: &str,
    before: &'c Node,
    after: Option<&Node>,
    running: Option<&Node>,
) -> Option<(String, &'c Node)> {
    let Some(now) = after.or(running) else { return Some((key.to_owned(), before)) };
    now.as_object()?;
    let (rest, node) = before.fields().find_map(|(child, node)| {
        removed(child, node, after.and_then(|it| it.get(child)), running.and_then(|it| it.get(child)))
    })?;
    Some((format!("{key}.{rest}"), node))
}
