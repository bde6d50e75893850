//! Which listeners and Service ports an upgrade adds, removes or changes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Picture;
use crate::broker::Listener;
use crate::manifest::overview::service_ports;
use crate::report::{Certainty, Shown, say};

#[derive(Debug, Serialize)]
pub(crate) struct PortChange {
    /// A listener, or a Service and the number of a port.
    pub name: Shown,
    /// `None` if it is not there.
    pub from: Option<Shown>,
    pub to: Option<Shown>,
}

pub(super) fn changes(old: Picture, new: Picture) -> Vec<PortChange> {
    // Without a config there are no listeners to compare, and a finding says why.
    if [old, new].iter().any(|it| it.deployment.cores().config().is_none()) {
        return Vec::new();
    }
    let (old, new) = (ports(old), ports(new));
    let names: BTreeSet<&Shown> = old.keys().chain(new.keys()).collect();
    let changed = names.into_iter().filter(|&name| old.get(name) != new.get(name));
    changed
        .map(|name| PortChange {
            name: name.clone(),
            from: old.get(name).cloned(),
            to: new.get(name).cloned(),
        })
        .collect()
}

fn ports(Picture { deployment, cluster }: Picture) -> BTreeMap<Shown, Shown> {
    let listeners = deployment.pods.iter().rev().flat_map(|pods| pods.listeners());
    let running = listeners.filter(|listener| listener.enabled != Certainty::Never);
    let mut ports: BTreeMap<_, _> = running.map(|it| (Shown::name(&it.key()), bind(it))).collect();
    for port in service_ports(deployment, cluster) {
        let number = port.port.map_or("?".into(), |number| say!("{}", number));
        ports.insert(say!("Service {}, port {}/{}", port.service, number, port.protocol), port.name);
    }
    ports
}

/// A bare port is one on every IPv4 address.
fn bind(listener: &Listener) -> Shown {
    match listener.port() {
        Some(port) if listener.has_no_address() => say!("0.0.0.0:{}", port),
        _ => say!("{}", listener.bind),
    }
}
