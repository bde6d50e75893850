use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::Finding;
use crate::rules::images::lacks_license;
use crate::rules::{Check, Rule};

rule! {
    /// A roll-out needs a second node, which the built-in licence of EMQX 5.9 and later forbids.
    ///
    /// Operator 2 joins the new pod to the old one before it removes that, so the roll-out stalls. It is a warning where
    /// a key may have been stored through the dashboard, and an error on an upgrade from open source, which stores none.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.2.0
    ///   coreTemplate: {spec: {replicas: 1}}
    /// ---
    /// spec:
    ///   image: emqx/emqx:6.2.2
    ///   coreTemplate: {spec: {replicas: 1}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.2.0
    ///   config: {data: license.key = evaluation}
    ///   coreTemplate: {spec: {replicas: 1}}
    /// ---
    /// spec:
    ///   image: emqx/emqx:6.2.2
    ///   config: {data: license.key = evaluation}
    ///   coreTemplate: {spec: {replicas: 1}}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx/issues/17600>
    Rule::new("single-node-rollout", Check::Change(check)).on(releases::BLUE_GREEN)
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    if new.deployment.size() != Some(1) || old.deployment.size() == Some(0) || !new.replaces_cores_of(old) {
        return;
    }
    if let Some(severity) = lacks_license(&new.deployment).severity() {
        let (before, after) = (&old.emqx.image, &new.emqx.image);
        let field = if before.as_written == after.as_written { &new.cores().pod.field } else { &after.field };
        let message = "this roll-out joins a second node to the first, which the built-in license forbids, so it stalls";
        let help = "set `license.key` first (`evaluation` will do), or delete the old StatefulSet when the new one appears";
        findings.push(Finding::new(severity, field, message, help).with_key("license.key"));
    }
}
