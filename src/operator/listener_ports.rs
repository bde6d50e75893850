//! The ports that the operator derives for the listeners Service.

use super::{Operator, bind, releases};
use crate::broker::{Bind, Boot, LONGEST_NAME, Listener, ListenerGroup};
use crate::hocon::{Node, Origin};
use crate::report::Certainty;

/// The type and port of each listener named `default` that a broker always has.
pub(crate) const DEFAULT_LISTENERS: [(&str, i32); 4] =
    [("tcp", 1883), ("ssl", 8883), ("ws", 8083), ("wss", 8084)];

/// A port that the operator derives from a listener.
pub(crate) struct ListenerPort {
    pub name: String,
    /// `None` if the manifest does not show it.
    pub number: Option<i32>,
    pub is_udp: bool,
    /// The listener's path in the config, and where it is set.
    pub key: String,
    pub origin: Origin,
    /// Where its bind is set, if anywhere.
    pub bind: Option<Origin>,
}

impl ListenerPort {
    /// `None` for a gateway's listener.
    pub(crate) fn transport(&self) -> Option<&str> {
        self.key.strip_prefix("listeners.")?.split('.').next()
    }
}

/// The ports for the listeners that a running broker reports.
pub(super) fn from_broker(boot: &Boot, operator: Operator) -> Vec<ListenerPort> {
    boot.listeners.iter().filter_map(|listener| of_running(listener, &boot.config, operator)).collect()
}

fn of_running(listener: &Listener, running: &Node, operator: Operator) -> Option<ListenerPort> {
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
    Some(ListenerPort {
        name,
        number,
        is_udp: listener.is_udp(),
        key: listener.key(),
        origin,
        bind: bind.map(|bind| bind.origin),
    })
}

/// The ports for the listeners that the operator finds in the config itself.
pub(super) fn from_config(root: &Node, with_default_binds: bool) -> Vec<ListenerPort> {
    let mut ports = Vec::new();
    add_group(&mut ports, root, "", "");
    for (name, gateway) in root
        .get("gateway")
        .into_iter()
        .flat_map(Node::fields)
        .filter(|(name, node)| name.len() <= LONGEST_NAME && !is_disabled(node))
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
            let origin = Origin::Default;
            ports.push(ListenerPort {
                name,
                number: Some(number),
                is_udp: false,
                key,
                origin,
                bind: Some(origin),
            });
        }
    }
    ports
}

fn add_group(ports: &mut Vec<ListenerPort>, owner: &Node, key_prefix: &str, name_prefix: &str) {
    for (transport, group) in owner
        .get("listeners")
        .into_iter()
        .flat_map(Node::fields)
        .filter(|(name, _)| name.len() <= LONGEST_NAME)
    {
        for (name, node) in
            group.fields().filter(|(_, node)| node.as_object().is_some() && !is_disabled(node))
        {
            let (key, bind) = (format!("{key_prefix}listeners.{transport}.{name}"), node.get("bind"));
            ports.push(ListenerPort {
                name: format!("{name_prefix}{transport}-{name}"),
                number: bind::port_of(bind),
                is_udp: matches!(transport, "quic" | "udp" | "dtls"),
                key,
                origin: node.origin,
                bind: bind.map(|bind| bind.origin),
            });
        }
    }
}

fn is_disabled(node: &Node) -> bool {
    let is_off = |flag: &Node| flag.as_bool() == Some(false) || matches!(flag.as_str(), Some("no" | "off"));
    ["enable", "enabled"].into_iter().filter_map(|key| node.get(key)).any(is_off)
}
