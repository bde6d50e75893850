//! The ports that the operator derives for the listeners Service.

use super::{Config, Operator, Pods, Port, PortSource, Service, bind, releases};
use crate::broker::{Bind, Listener, ListenerGroup};
use crate::hocon::{Node, Origin};
use crate::report::{Certainty, names};
use crate::resource::ServiceTemplate;

/// The type and port of each listener named `default` that a broker always has.
pub(crate) const DEFAULT_LISTENERS: [(&str, i32); 4] =
    [("tcp", 1883), ("ssl", 8883), ("ws", 8083), ("wss", 8084)];

pub(super) fn listeners_service<'a>(
    template: ServiceTemplate<'a>,
    config: &Config,
    cores: &Pods,
    operator: Operator,
) -> Option<Service<'a>> {
    let service = |mut ports: Vec<Port<'a>>| {
        ports.sort_by(|a, b| a.name.cmp(&b.name));
        if ports.is_empty() && operator.is(releases::FALLS_BACK_TO_DEFAULT_PORTS) {
            ports.extend(DEFAULT_LISTENERS.map(|(transport, number)| {
                Port::derived(format!("{transport}-default"), false, Some(number), PortSource::Fallback)
            }));
        }
        Service::new(template.clone(), ports, operator)
    };
    let Some(root) = config.root() else { return Service::new(template, Vec::new(), operator) };
    if operator.is(releases::PORTS_FROM_CONFIG) {
        return service(from_config(root, true));
    }
    if operator.is(releases::FIRST_PORTS_FROM_RAW_CONFIG) {
        // No pod is made until this first Service is accepted, so if it is refused it is the only one.
        let first = service(from_config(root, false))?;
        let is_refused = |port: &Port| {
            port.entry().is_none() && (port.number == Some(0) || !names::is_dns_label(&port.name))
        };
        if first.ports.iter().any(is_refused) {
            return Some(first);
        }
    }
    let running = cores.config()?;
    service(
        cores.listeners().iter().filter_map(|listener| from_broker(listener, running, operator)).collect(),
    )
}

fn from_broker<'a>(listener: &Listener, running: &Node, operator: Operator) -> Option<Port<'a>> {
    let name = match &listener.group {
        ListenerGroup::Mqtt => format!("{}-{}", listener.transport, listener.name),
        ListenerGroup::Gateway(gateway) => format!("{gateway}-{}-{}", listener.transport, listener.name),
        ListenerGroup::Dashboard => return None,
    };
    let node = listener.node(running);
    let has_quoted_enable =
        node.and_then(|node| node.get("enable")).is_some_and(|enable| enable.as_str().is_some());
    if listener.enabled == Certainty::Never
        || has_quoted_enable && operator.is(releases::WANTS_BOOLEAN_ENABLE)
    {
        return None;
    }
    let bind = node.and_then(|node| node.get("bind"));
    let number = match listener.bind {
        Bind::Unknown => None,
        Bind::Missing => Some(0),
        // The broker reports a bind as it was written.
        Bind::At { .. } if bind.is_some() && operator.is(releases::SPLITS_BINDS) => bind::port_of(bind),
        Bind::At { port, .. } => Some(port.into()),
    };
    let origin = node.map_or(Origin::Default, |node| node.origin);
    let source = PortSource::Listener { key: listener.key(), origin, bind: bind.map(|bind| bind.origin) };
    Some(Port::derived(name, listener.is_udp(), number, source))
}

fn from_config<'a>(root: &Node, with_default_binds: bool) -> Vec<Port<'a>> {
    let mut ports = Vec::new();
    add_group(&mut ports, root, "", "");
    for (name, gateway) in
        root.get("gateway").into_iter().flat_map(Node::fields).filter(|(_, node)| !is_disabled(node))
    {
        add_group(&mut ports, gateway, &format!("gateway.{name}."), &format!("{name}-"));
    }
    for (transport, number) in DEFAULT_LISTENERS.into_iter().filter(|_| with_default_binds) {
        let (name, key) = (format!("{transport}-default"), format!("listeners.{transport}.default"));
        let written = root.at(&key);
        if written
            .is_none_or(|node| node.as_object().is_some() && node.get("bind").is_none() && !is_disabled(node))
        {
            ports.retain(|port| port.name != name);
            let source = PortSource::Listener { key, origin: Origin::Default, bind: Some(Origin::Default) };
            ports.push(Port::derived(name, false, Some(number), source));
        }
    }
    ports
}

fn add_group(ports: &mut Vec<Port>, owner: &Node, key_prefix: &str, name_prefix: &str) {
    for (transport, group) in owner.get("listeners").into_iter().flat_map(Node::fields) {
        for (name, node) in
            group.fields().filter(|(_, node)| node.as_object().is_some() && !is_disabled(node))
        {
            let (key, bind) = (format!("{key_prefix}listeners.{transport}.{name}"), node.get("bind"));
            let source =
                PortSource::Listener { key, origin: node.origin, bind: bind.map(|bind| bind.origin) };
            let is_udp = matches!(transport, "quic" | "udp" | "dtls");
            ports.push(Port::derived(
                format!("{name_prefix}{transport}-{name}"),
                is_udp,
                bind::port_of(bind),
                source,
            ));
        }
    }
}

fn is_disabled(node: &Node) -> bool {
    let is_off = |flag: &Node| flag.as_bool() == Some(false) || matches!(flag.as_str(), Some("no" | "off"));
    ["enable", "enabled"].into_iter().filter_map(|key| node.get(key)).any(is_off)
}
