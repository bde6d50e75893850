use super::configs;
use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// Operators 2.0 and 2.1 cannot change the config of a running cluster.
    ///
    /// Their own webhook refuses the update, with both configs in its message, passwords and all. This says so earlier,
    /// in the pull request.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2alpha1
    /// spec:
    ///   image: emqx/emqx:5.0.26
    ///   bootstrapConfig: mqtt.max_inflight = 32
    /// ---
    /// apiVersion: apps.emqx.io/v2alpha1
    /// spec:
    ///   image: emqx/emqx:5.0.26
    ///   bootstrapConfig: mqtt.max_inflight = 64
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2alpha1
    /// spec:
    ///   image: emqx/emqx:5.0.26
    ///   bootstrapConfig: mqtt.max_inflight = 32
    /// ---
    /// apiVersion: apps.emqx.io/v2alpha1
    /// spec:
    ///   image: emqx/emqx:5.0.26
    ///   bootstrapConfig: mqtt.max_inflight = 32
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - {name: EMQX_MQTT__MAX_INFLIGHT, value: "64"}
    /// ```
    Rule::new("config-frozen", Check::Change(check)).on(releases::FREEZES_CONFIG)
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    // The webhook stores the config re-printed, in braces and over its own defaults; that compares only with its like.
    let is_reprinted = |cluster: &Cluster| {
        cluster.config().document.as_ref().is_some_and(|document| document.root_brace.is_some())
    };
    if is_reprinted(old) == is_reprinted(new)
        && configs(old, new).is_some_and(|(before, after)| before != after)
    {
        let message = say!("{} refuses any change to the config of a running cluster", new.operator);
        findings.push(Finding::error(
            &new.config().field,
            message,
            "change it through the dashboard, or with an `EMQX_*` variable",
        ));
    }
}
