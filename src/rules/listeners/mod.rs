//! The addresses, ports and zones of the broker's listeners.

mod colliding_ports;
mod foreign_bind;
mod loopback_bind;
mod privileged_port;
mod undefined_zone;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    colliding_ports::RULE,
    loopback_bind::RULE,
    foreign_bind::RULE,
    undefined_zone::RULE,
    privileged_port::RULE,
];
