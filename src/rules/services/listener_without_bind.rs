use std::collections::BTreeSet;

use crate::deployment::Cluster;
use crate::operator::{DEFAULT_LISTENERS, ListenerPort, releases};
use crate::report::{Edit, Finding, Fix, Severity, Shown, say};
use crate::resource::ServiceKind;
use crate::rules::{Check, Rule};

rule! {
    /// A listener without `bind` gives the Service port 0.
    ///
    /// The broker fills in a default port, but the operator reads the missing one as 0, and the API server refuses
    /// the Service on every pass. Up to 2.2.18 that step comes before the pods, so none ever starts.
    ///
    /// Operators 2.2.0 to 2.2.5 need a bind on every listener that the config mentions. From 2.2.6 the four default
    /// listeners are spared. From 2.2.19 ports come from the broker, and only a gateway's listener needs one.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.5}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.max_connections = 5000
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.5}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.max_connections = 5000
    ///       listeners.tcp.default.bind = 1883
    /// ```
    ///
    /// ## Fix
    /// A default: one of the four default listeners gets its standard bind, on a new last line. No other port is invented.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/900>
    Rule::new("listener-without-bind", Check::Cluster(check)).on(releases::FROM_2_2)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let (Some(route), ports) = (cluster.deployment.route(ServiceKind::Listeners), &cluster.listener_ports)
    else {
        return;
    };
    let lacks_bind = |port: &&ListenerPort| port.number == Some(0) && port.bind.is_none();
    if !ports.kept.iter().any(|port| lacks_bind(&port)) {
        return;
    }
    // The merge keeps only the first port 0; each of the others would take its place in turn.
    let mut written = BTreeSet::new();
    written.extend(route.service.written_ports().map(|(port, _)| &*port.name));
    let next_in_line = ports.dropped.iter().filter(|port| !written.contains(port.name.as_str()));
    for ListenerPort { key, origin, .. } in ports.kept.iter().chain(next_in_line).filter(lacks_bind) {
        let (place, bind_key) = (cluster.cores().node.place_or_config(*origin), format!("{key}.bind"));
        let standard =
            DEFAULT_LISTENERS.iter().find(|(transport, _)| *key == format!("listeners.{transport}.default"));
        let line = standard.map(|(_, port)| say!("{} = {}", Shown::name(&bind_key), port));
        let message = say!(
            "{} has no `bind`, so {} gives it Service port 0 and the API server refuses the Service",
            place.name(key),
            cluster.operator
        );
        let help = line
            .as_ref()
            .map_or("set its `bind` to a free port in the config".into(), |line| say!("add `{}`", line));
        let fix = line.filter(|_| cluster.delivery.can_append()).map(|line| {
            Fix::at_admission(
                say!("added `{}`", line),
                vec![Edit::AppendLine(cluster.config().field.clone(), line.into())],
            )
        });
        findings.push(place.finding(Severity::Error, &bind_key, message, help).with_fix(fix));
    }
}
