//! A Service as it really comes out. Rules judge it with the ports that a misprint loses, so that mending the misprint
//! brings no new fault to light.

use std::collections::BTreeSet;

use super::dashboard::DASHBOARD_HTTPS;
use super::parser::FaultKind;
use super::services::with_listeners;
use super::{Delivery, Operator, listener_ports, releases};
use crate::kubernetes::{Service, ServicePort};
use crate::resource::{Emqx, ServiceKind};

pub(crate) struct ServiceOutcome<'a> {
    pub name: String,
    /// Empty if the Service is not made.
    pub ports: Vec<ServicePort<'a>>,
}

impl<'a> ServiceOutcome<'a> {
    pub(crate) fn of(
        emqx: &Emqx<'a>,
        kind: ServiceKind,
        service: &Service<'a>,
        delivery: &Delivery,
        operator: Operator,
    ) -> Self {
        let written = service.metadata.name().as_written.filter(|name| !name.is_empty());
        let name = match written.filter(|_| !operator.is(releases::IGNORES_TEMPLATE_NAMES)) {
            Some(name) => name.to_owned(),
            None => format!("{}-{kind}", emqx.name.unwrap_or("<name>")),
        };
        let mut ports = ports_left(emqx, kind, delivery, operator).unwrap_or_else(|| service.ports.clone());
        // Rules allow for HTTPS in a config that cannot be read, but nothing shows that it is there.
        if delivery.config.root().is_none() {
            ports.retain(|port| port.name != DASHBOARD_HTTPS || port.number.is_some());
        }
        Self { name, ports }
    }
}

/// `None` if the Service keeps its ports, whatever the print.
fn ports_left<'a>(
    emqx: &Emqx<'a>,
    kind: ServiceKind,
    delivery: &Delivery,
    operator: Operator,
) -> Option<Vec<ServicePort<'a>>> {
    let root = delivery.config.root().filter(|_| operator.is(releases::PORTS_FROM_CONFIG))?;
    let reads_nothing = delivery.faults.iter().any(|fault| fault.kind == FaultKind::NotReadBack);
    if kind == ServiceKind::Dashboard {
        return reads_nothing.then(Vec::new);
    }
    let lost: BTreeSet<&str> =
        delivery.faults.iter().filter_map(|fault| fault.lost_transport.as_deref()).collect();
    let mut derived = listener_ports::from_config(root, true);
    derived
        .retain(|port| !reads_nothing && port.transport().is_none_or(|transport| !lost.contains(transport)));
    Some(with_listeners(&emqx.service_part(kind)?, derived, operator).0.ports)
}
