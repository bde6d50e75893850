use crate::broker::{Listener, ListenerGroup};
use crate::deployment::Cluster;
use crate::kubernetes::{Service, ServicePort};
use crate::operator::releases;
use crate::report::{Certainty, Finding, Severity, Shown, say};
use crate::resource::ServiceKind;
use crate::rules::{Check, Rule};

rule! {
    /// A listener runs, but the Service has no port for it.
    ///
    /// Operator 2 keeps one port of each number, even TCP beside UDP. It derives ports from the cores, so a listener
    /// that only replicants have is missed. Operator 2.3 also takes a quoted `"true"` for disabled.
    /// A port that a LoadBalancer or NodePort loses in the first way is an error; the rest are warnings.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.quic.default.bind = 8883
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.quic.default.bind = 14567
    /// ```
    Rule::new("listener-not-exposed", Check::Cluster(check)).on(releases::BEFORE_3)
}

/// Finding the cause takes a search, which must not grow with the square of the listeners.
const MOST_EXPLAINED: usize = 50;

enum Cause<'c> {
    /// This port of the Service has the listener's number.
    NumberTaken(&'c ServicePort<'c>),
    CoresDiffer,
    QuotedEnable,
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let Some(route) = cluster.deployment.route(ServiceKind::Listeners) else { return };
    let (service, pods) = (route.service, route.pods);
    let has_variables =
        cluster.deployment.replicants().is_some_and(|replicants| replicants.env.written().next().is_some());
    if cluster.listener_ports.dropped.is_empty()
        && !has_variables
        && !cluster.operator.is(releases::WANTS_BOOLEAN_ENABLE)
    {
        return;
    }
    let reaches = route.reach();
    let is_missed = |listener: &&Listener| {
        listener.group != ListenerGroup::Dashboard
            && listener.enabled == Certainty::Always
            && !reaches(listener)
    };
    for listener in pods.listeners().iter().filter(is_missed).take(MOST_EXPLAINED) {
        let Some(port) = listener.port() else { continue };
        let Some(cause) = cause(cluster, service, listener, port) else { continue };
        let (severity, reason, help) = match cause {
            Cause::NumberTaken(kept) => {
                // Behind a ClusterIP the listener may have a Service of the user's own.
                let is_meant_for_it = service.spec.is_external() && cluster.operator.is(releases::BLUE_GREEN);
                let derived = cluster.listener_ports.kept.iter().find(|port| port.name == kept.name);
                let rival = derived.map_or(&*kept.name, |port| &port.key);
                let reason =
                    say!("the operator keeps one port of each number, and `{}` has it", Shown::name(rival));
                (
                    if is_meant_for_it { Severity::Error } else { Severity::Warning },
                    reason,
                    "give each a port of its own",
                )
            }
            Cause::CoresDiffer => (
                Severity::Warning,
                "the operator asks the cores, which differ".into(),
                "set it in the config, or list its port in `listenersServiceTemplate`",
            ),
            Cause::QuotedEnable => (
                Severity::Warning,
                "the operator takes a quoted `enable` for false".into(),
                "write `enable = true`, without quotes",
            ),
        };
        let key = listener.key();
        let place = pods
            .node
            .place(listener.bind_origin)
            .unwrap_or_else(|| cluster.cores().node.place_or_config(listener.enabled_origin));
        let message =
            say!("{} listens on {}, but the Service has no port for it: {}", place.name(&key), port, reason);
        findings.push(place.finding(severity, &key, message, help));
    }
}

fn cause<'c>(cluster: &Cluster, service: &'c Service, listener: &Listener, port: u16) -> Option<Cause<'c>> {
    let key = listener.key();
    if cluster.listener_ports.dropped.iter().any(|dropped| dropped.key == key) {
        // A template port that takes a listener's name, or its number and protocol, is a deliberate replacement.
        let kept = service.ports.iter().find(|kept| kept.number == Some(port.into()))?;
        let is_deliberate = kept.field().is_some() && kept.is_udp() == listener.is_udp();
        return (!is_deliberate).then_some(Cause::NumberTaken(kept));
    }
    let has_port_zero = cluster.listener_ports.kept.iter().any(|it| it.key == key && it.number == Some(0));
    if cluster.operator.is(releases::PORTS_FROM_CONFIG) || has_port_zero {
        return None;
    }
    let on_cores = cluster.cores().listener(&key);
    if on_cores
        .is_none_or(|core| core.enabled == Certainty::Never || core.port().is_some_and(|own| own != port))
    {
        return Some(Cause::CoresDiffer);
    }
    let enable = listener.node(cluster.cores().config()?)?.get("enable")?;
    (enable.as_str().is_some() && cluster.operator.is(releases::WANTS_BOOLEAN_ENABLE))
        .then_some(Cause::QuotedEnable)
}
