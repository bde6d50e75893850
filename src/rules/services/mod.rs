//! Services that the API server refuses, or that expose the wrong ports.

mod all_listeners_disabled;
mod ipv6_service_unserved;
mod listener_env_not_in_service;
mod listener_name_invalid;
mod listener_not_exposed;
mod listener_without_bind;
mod load_balancer_class;
mod node_ports_unpinned;

mod service_port_duplicate;
mod service_port_unserved;
mod service_ports_unordered;
mod service_template_ignored;
mod service_template_invalid;
mod unreadable_bind;

use crate::rules::Rule;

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
    service_ports_unordered::RULE,
    node_ports_unpinned::RULE,
    service_template_ignored::RULE,
    ipv6_service_unserved::RULE,
];
