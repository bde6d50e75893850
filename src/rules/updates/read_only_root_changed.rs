use super::configs;
use crate::deployment::Cluster;
use crate::operator::{changes, releases};
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

use crate::hocon::{Node, Value};

rule! {
    /// A change to a root that is read only at boot takes no effect yet.
    ///
    /// Operator 2 restarts nothing when the config changes. `node`, `cluster` and `rpc` are left out of the live update,
    /// and so are `dashboard` on older releases and the durable roots on 2.3. Each pod picks the change up whenever it
    /// happens to restart, and until then the nodes differ. Operator 2.3.0 leaves out every root if the stored config is
    /// empty.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: node.max_ports = 2097152}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - {name: EMQX_NODE__MAX_PORTS, value: "2097152"}
    /// ```
    Rule::new("read-only-root-changed", Check::Change(check)).on(releases::BLUE_GREEN)
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let Some((before, after)) = configs(old, new) else { return };
    if new.operator.is(releases::CONFIG_BEFORE_PODS) && new.replaces_cores_of(old) {
        return;
    }
    let help = "restart the pods afterwards, or set it with an `EMQX_*` variable, which replaces them";
    if changes::forgets(old.config(), new.operator) {
        if after.fields().next().is_some() && !new.replaces_cores_of(old) {
            let message = say!(
                "{} sends no first config to running pods, so this change waits for each pod's next restart",
                new.operator
            );
            findings.push(Finding::warning(&new.config().field, message, help));
        }
        return;
    }
    for &root in changes::read_only_roots(new.operator, new.broker()) {
        // These have rules of their own, or can change on a running cluster.
        let is_exempt = |key: &str| {
            matches!((root, key), ("node", "cookie") | ("dashboard", "listeners") | ("cluster", "links"))
        };
        let (was, is) = (before.get(root), after.get(root));
        let differs = |(key, node): &(&str, &Node)| {
            !is_exempt(key) && node.value != Value::Unknown && was.and_then(|was| was.get(key)) != Some(node)
        };
        if let Some((_, changed)) = is.into_iter().flat_map(Node::fields).find(differs) {
            let message = say!(
                "`{}` is read only at boot and the operator restarts nothing, so this change waits for each pod's next restart",
                root
            );
            findings.push(
                Finding::warning(&new.config().field, message, help)
                    .with_key(root)
                    .with_span(changed.key_span()),
            );
        }
    }
}
