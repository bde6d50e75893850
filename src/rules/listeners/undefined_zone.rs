use crate::broker::ListenerGroup;
use crate::broker::releases::NEEDS_DEFINED_ZONES;
use crate::deployment::BrokerNode;
use crate::hocon::{Node, Value};
use crate::report::{Certainty, Finding, Severity, Shown, say, text};
use crate::rules::setting::MOST_SUGGESTIONS;
use crate::rules::{Check, Rule};

rule! {
    /// A listener names a zone that is not defined.
    ///
    /// The config check does not notice. From 5.1 the broker finds no settings for the listener's clients
    /// and drops every connection; 5.0 falls back on the global settings, so there this is a warning. It is
    /// one too if `envFrom`, an `include` or a custom image may define the zone, or a running cluster may have stored it.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.zone = devices
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.zone = devices
    ///       zones.devices.mqtt.max_inflight = 8
    /// ```
    Rule::new("undefined-zone", Check::Node(check))
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let config = &node.boot.config;
    let zones = config.get("zones");
    let is_defined = |name| {
        name == "default" || zones.is_some_and(|it| it.value == Value::Unknown || it.get(name).is_some())
    };
    let running = node
        .boot
        .listeners
        .iter()
        .filter(|it| it.group == ListenerGroup::Mqtt && it.enabled != Certainty::Never);
    let mut earlier = 0;
    for listener in running {
        let Some(zone) = listener.node(config).and_then(|it| it.get("zone")) else { continue };
        let Some(name) = zone.as_str().filter(|name| !is_defined(name)) else { continue };
        let key = listener.key() + ".zone";
        let Some(setting) = node.setting(&key, zone.origin) else { continue };
        let (severity, outcome) = match node.broker.is_in(NEEDS_DEFINED_ZONES) {
            Certainty::Always if listener.enabled == Certainty::Always => {
                let may_be_stored = node.container.as_ref().is_some_and(|container| container.is_running);
                (
                    if may_be_stored { Severity::Warning } else { node.unless_set_elsewhere() },
                    "clients cannot connect",
                )
            }
            Certainty::Never => (Severity::Warning, "its clients get the global settings"),
            _ => (Severity::Warning, "clients may be unable to connect"),
        };
        let defined = zones.into_iter().flat_map(Node::fields).map(|(name, _)| name).chain(["default"]);
        let help = match (earlier < MOST_SUGGESTIONS)
            .then(|| text::nearest(name, defined.take(MOST_SUGGESTIONS).collect::<Vec<_>>()))
            .flatten()
        {
            Some(nearest) => say!("did you mean `{}`?", Shown::name(nearest)),
            None => say!("define `zones.{}`, or remove the setting", Shown::name(name)),
        };
        let message = say!(
            "{} names the zone `{}`, which is not defined: {}",
            setting.name(),
            Shown::name(name),
            outcome
        );
        findings.push(setting.finding(severity, message, help));
        earlier += 1;
    }
}
