use crate::deployment::BrokerPods;
use crate::report::{Finding, say};
use crate::rules::volumes::leaves_cluster;
use crate::rules::{Check, Rule};

rule! {
    /// The operator puts its own `preStop` hook in place of the template's.
    ///
    /// Its hook makes the node leave the cluster. Operator 2.3.0 does this on both roles, and later releases on replicants.
    /// What 2.3 releases after 2.3.0 do to cores is not known, so nothing is said there.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 1
    ///       lifecycle:
    ///         preStop:
    ///           exec: {command: [emqx, ctl, data, export]}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 1
    /// ```
    Rule::new("pre-stop-hook-replaced", Check::Pod(check))
.standing_alone()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let (pod, main) = (&pods.pod, &pods.pod.main);
    let Some(hook) = pod.supplied.replaces_pre_stop.then(|| main.pre_stop_hook()).flatten() else { return };
    if !main.pre_stop_command().is_some_and(|(_, command)| leaves_cluster(command)) {
        let message =
            say!("{} replaces this hook with one that leaves the cluster, so it never runs", pod.supplied.by);
        findings.push(Finding::warning(
            &hook,
            message,
            "remove it, or give it to a container in `extraContainers`",
        ));
    }
}
