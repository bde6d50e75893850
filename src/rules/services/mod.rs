//! Services that the API server refuses, or that expose the wrong ports.

mod all_listeners_disabled;
mod listener_env_not_in_service;
mod listener_name_invalid;
mod listener_not_exposed;
mod listener_without_bind;
mod load_balancer_class;
mod node_ports_unpinned;
mod privileged_port;
mod service_fields;
mod service_port_duplicate;
mod service_port_unserved;
mod service_ports_unordered;
mod service_template_ignored;
mod service_template_invalid;
mod unreadable_bind;

use super::Rule;
use crate::hocon::Origin;
use crate::operator::{Cluster, Place, Port, PortSource};

pub(super) const RULES: &[Rule] = &[
    listener_without_bind::RULE,
    unreadable_bind::RULE,
    listener_name_invalid::RULE,
    service_template_invalid::RULE,
    service_port_duplicate::RULE,
    load_balancer_class::RULE,
    listener_env_not_in_service::RULE,
    all_listeners_disabled::RULE,
    listener_not_exposed::RULE,
    service_port_unserved::RULE,
    privileged_port::RULE,
    service_ports_unordered::RULE,
    node_ports_unpinned::RULE,
    service_template_ignored::RULE,
];

/// A port of the listeners Service that the operator derives from a listener.
struct ListenerPort<'c> {
    port: &'c Port<'c>,
    key: &'c str,
    origin: Origin,
    bind: Option<Origin>,
}

fn listener_ports<'c>(ports: &'c [Port]) -> impl Iterator<Item = ListenerPort<'c>> {
    ports.iter().filter_map(|port| match &port.source {
        PortSource::Listener { key, origin, bind } => {
            Some(ListenerPort { port, key, origin: *origin, bind: *bind })
        }
        _ => None,
    })
}

/// Those that survive the merge with the template's ports.
fn exposed_listeners<'c>(cluster: &'c Cluster) -> impl Iterator<Item = ListenerPort<'c>> {
    cluster.listeners_service.iter().flat_map(|service| listener_ports(&service.ports))
}

/// The Service follows the cores' settings.
fn place(cluster: &Cluster, origin: Origin) -> Place {
    cluster.place(cluster.cores(), origin).unwrap_or_else(|| cluster.config_place())
}
