use crate::broker::Bind;
use crate::broker::releases::REWRITES_BINDS;
use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Certainty, Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// A bind that the broker takes gives the Service port 0.
    ///
    /// The broker accepts port 0, and an IPv6 address without brackets such as `:::1883`. The operator reads both
    /// as port 0, and the API server refuses the Service on every pass.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.bind = ":::1883"
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.bind = "[::]:1883"
    /// ```
    Rule::new("unreadable-bind", Check::Cluster(check)).on(releases::FROM_2_2)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let at_zero = cluster
        .listener_ports
        .kept
        .iter()
        .filter(|listener| listener.number == Some(0) && listener.bind.is_some());
    for listener in at_zero.take(MOST_REPORTED) {
        let (Some(origin), Some(running)) = (listener.bind, cluster.cores().listener(&listener.key)) else {
            continue;
        };
        // A bind that the broker cannot read either is its schema check's to report.
        let Bind::At { port, .. } = running.bind else { continue };
        let (certainty, help) = match (port, cluster.broker().is_in(REWRITES_BINDS)) {
            (0, _) => (Certainty::Always, "give it a port, or turn it off with `enable = false`"),
            (_, Certainty::Never) => (Certainty::Always, BRACKETS),
            _ => (Certainty::Maybe, BRACKETS),
        };
        let (place, key) = (cluster.cores().node.place_or_config(origin), format!("{}.bind", listener.key));
        let message = say!(
            "{} reads {} as port 0, so the API server refuses the Service",
            cluster.operator,
            place.name(&key)
        );
        findings.extend(certainty.severity().map(|severity| place.finding(severity, &key, message, help)));
    }
}

/// Each is looked for among all the listeners.
const MOST_REPORTED: usize = 64;
const BRACKETS: &str = "put an IPv6 address in brackets, as in \"[::]:1883\"";
