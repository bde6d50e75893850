use crate::broker::bytes;
use crate::broker::releases::ADVERTISES_ANY_PACKET_SIZE;
use crate::deployment::BrokerNode;
use crate::hocon::Node;
use crate::report::{Certainty, Edit, Finding, Fix, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// `max_packet_size = 256MB` is one byte more than MQTT allows.
    ///
    /// Before 5.8.5 the broker advertises it unchanged, and strict MQTT 5 clients drop the connection.
    /// Later releases lower it.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.3
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = 256MB
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.3
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = 268435455
    /// ```
    ///
    /// ## Fix
    /// In files only: a size in the config becomes 268435455.
    Rule::new("packet-size-over-protocol", Check::Node(check))
}

const PROTOCOL_LIMIT: i128 = (1 << 28) - 1;

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    if node.broker.is_in(ADVERTISES_ANY_PACKET_SIZE) != Certainty::Always {
        return;
    }
    let config = &node.boot.config;
    let zones = config.get("zones").into_iter().flat_map(Node::fields).map(|(name, zone)| (Some(name), zone));
    for (zone, settings) in [(None, config)].into_iter().chain(zones) {
        let Some(size) =
            settings.at("mqtt.max_packet_size").filter(|it| bytes(&it.value) == Some(PROTOCOL_LIMIT + 1))
        else {
            continue;
        };
        let key = zone.map(|name| format!("zones.{name}.")).unwrap_or_default() + "mqtt.max_packet_size";
        let Some(setting) = node.setting(&key, size.origin) else { continue };
        let message = say!(
            "{} is one byte over the limit of MQTT, and {} advertises it: strict MQTT 5 clients will disconnect",
            setting.name(),
            node.broker
        );
        let fix = size.value_span().filter(|span| !span.of(node.text()).contains('$')).map(|span| {
            let splice = Edit::Splice(setting.place.field.clone(), span, PROTOCOL_LIMIT.to_string());
            Fix::for_files("lowered the packet size by one byte", vec![splice])
        });
        findings.push(
            setting.finding(Severity::Warning, message, say!("write {}", PROTOCOL_LIMIT)).with_fix(fix),
        );
    }
}
