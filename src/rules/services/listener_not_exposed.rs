use super::{listener_ports, place};
use crate::broker::{Listener, ListenerGroup};
use crate::operator::{Cluster, Service, releases};
use crate::report::{Certainty, Finding, Severity, text};
use crate::rules::{Check, Rule};

rule! {
    /// A listener runs, but the Service has no port for it.
    ///
    /// Operator 2 keeps one port of each number, even TCP beside UDP. It derives ports from the cores, so a listener
    /// that only replicants have is missed. Operator 2.3 also takes a quoted `"true"` for disabled.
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

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let Some(service) = &cluster.listeners_service else { return };
    let pods = cluster.serving();
    let has_variables =
        cluster.replicants().is_some_and(|replicants| replicants.env.written().next().is_some());
    if service.dropped.is_empty() && !has_variables && !cluster.operator.is(releases::WANTS_BOOLEAN_ENABLE) {
        return;
    }
    let reachable = service.reachable(pods);
    let is_missed = |listener: &&Listener| {
        listener.group != ListenerGroup::Dashboard
            && listener.enabled == Certainty::Always
            && !reachable.includes(listener)
    };
    for listener in pods.listeners().iter().filter(is_missed).take(MOST_EXPLAINED) {
        let Some(port) = listener.port() else { continue };
        let Some((reason, help)) = cause(cluster, service, listener, port) else { continue };
        let (key, place) = (listener.key(), cluster.place(pods, listener.bind_origin));
        let place = place.unwrap_or_else(|| self::place(cluster, listener.enabled_origin));
        let message = format!(
            "`{}` listens on {port}, but the Service has no port for it: {reason}",
            text::shown(&key)
        );
        findings.push(place.finding(Severity::Warning, &key, message, help));
    }
}

fn cause(
    cluster: &Cluster,
    service: &Service,
    listener: &Listener,
    port: u16,
) -> Option<(&'static str, &'static str)> {
    let key = listener.key();
    if listener_ports(&service.dropped).any(|dropped| dropped.key == key) {
        // A template port that takes a listener's name is a deliberate replacement.
        let kept = service.ports.iter().find(|kept| kept.number == Some(port.into()))?;
        let is_deliberate = kept.entry().is_some() && kept.is_udp() == listener.is_udp();
        return (!is_deliberate)
            .then_some(("the operator keeps one port of each number", "move it to a port of its own"));
    }
    if cluster.operator.is(releases::PORTS_FROM_CONFIG)
        || listener_ports(&service.ports).any(|it| it.key == key && it.port.number == Some(0))
    {
        return None;
    }
    let on_cores = cluster.cores().listener(&key);
    if on_cores
        .is_none_or(|core| core.enabled == Certainty::Never || core.port().is_some_and(|own| own != port))
    {
        return Some((
            "the operator asks the cores, which differ",
            "set it in the config, or list its port in `listenersServiceTemplate`",
        ));
    }
    let enable = listener.node(cluster.cores().config()?)?.get("enable")?;
    (enable.as_str().is_some() && cluster.operator.is(releases::WANTS_BOOLEAN_ENABLE)).then_some((
        "the operator takes a quoted `enable` for false",
        "write `enable = true`, without quotes",
    ))
}
