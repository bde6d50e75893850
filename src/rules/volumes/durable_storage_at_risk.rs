use crate::deployment::Cluster;
use crate::hocon::Node;
use crate::operator::releases;
use crate::report::{Finding, Severity, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// Durable sessions are on, but their data will not last.
    ///
    /// Without a claim the data is on an `emptyDir`, which goes with its pod. Operator 2.2 replaces every core and its
    /// claim in a roll-out and does not move the shards first; operator 2.3 does.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   config:
    ///     data: |
    ///       license.key = evaluation
    ///       durable_sessions.enable = true
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v2
    /// spec:
    ///   image: emqx/emqx:5.10.0
    ///   config:
    ///     data: |
    ///       license.key = evaluation
    ///       durable_sessions.enable = true
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 20Gi}}
    /// ```
    Rule::new("durable-storage-at-risk", Check::Cluster(check)).on(releases::BLUE_GREEN)
}

const SWITCH: &str = "durable_sessions.enable";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let cores = cluster.cores();
    let Some((key, switch)) = cores.config().and_then(enabling_switch) else { return };
    let Some(place) = cores.node.place(switch.origin) else { return };
    let (risk, help) = if !cores.is_persistent {
        (
            "the cores have no `volumeClaimTemplates`, so the data goes with each pod".into(),
            "give the cores a claim, and use operator 2.3 or later",
        )
    } else if cluster.operator.is(releases::SERIES_2_2) {
        (
            say!("{} replaces every core and claim in a roll-out without moving the data", cluster.operator),
            "use operator 2.3 or later",
        )
    } else {
        return;
    };
    findings.push(place.finding(
        Severity::Warning,
        &key,
        say!("{} is on, but {}", place.name(&key), risk),
        help,
    ));
}

pub(in crate::rules) fn enabling_switch(config: &Node) -> Option<(String, &Node)> {
    fn switched_on(owner: &Node) -> Option<&Node> {
        owner.at(SWITCH).filter(|switch| switch.as_bool() == Some(true))
    }
    let mut zones = config.get("zones").into_iter().flat_map(Node::fields);
    let in_zone = || {
        zones.find_map(|(name, zone)| {
            switched_on(zone).map(|switch| (format!("zones.{}.{SWITCH}", Shown::name(name)), switch))
        })
    };
    switched_on(config).map(|switch| (SWITCH.to_owned(), switch)).or_else(in_zone)
}
