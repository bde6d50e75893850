use crate::deployment::BrokerPods;
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// Cores with persistent data leave the cluster whenever they stop.
    ///
    /// A `preStop` hook with `cluster leave` was once in the official sample. After a restart the nodes' stored
    /// memberships disagree, and they can fail to start.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 5Gi}}
    ///       lifecycle:
    ///         preStop:
    ///           exec: {command: [emqx, ctl, cluster, leave]}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 5Gi}}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/419>
    Rule::new("leave-hook-with-volume", Check::Pod(check))
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let Some((hook, command)) = pods.pod.main.pre_stop_command() else { return };
    if pods.is_persistent && !pods.pod.supplied.replaces_pre_stop && leaves_cluster(command) {
        findings.push(Finding::warning(
            &hook,
            "cores that leave the cluster whenever they stop can fail to start again from their stored data",
            "remove the hook",
        ));
    }
}

pub(in crate::rules) fn leaves_cluster<'c>(command: impl Iterator<Item = &'c str>) -> bool {
    let words: Vec<&str> = command.flat_map(|line| line.split([' ', '\n', ';'])).collect();
    words.windows(2).any(|pair| pair == ["cluster", "leave"])
}
