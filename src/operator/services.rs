//! The Services that the operator makes: a template's ports, then the derived ones.

use super::listener_ports::{self, DEFAULT_LISTENERS, ListenerPort};
use super::merge::Merge;
use super::{DashboardPort, Operator, dashboard, releases};
use crate::broker::{Boot, Config};
use crate::kubernetes::{Part, Service, ServicePort, names};
use crate::resource::{Emqx, ServiceKind};
use crate::sorting::sorted;

/// What became of the ports that the operator derives from listeners.
#[derive(Default)]
pub(crate) struct ListenerPorts {
    pub kept: Vec<ListenerPort>,
    /// An earlier port had their name or their number.
    pub dropped: Vec<ListenerPort>,
    /// No listener is enabled, and the Service has default ports in their place.
    pub has_fallback: bool,
}

/// `boot` is the cores', if they can read the config. `None` if the operator makes no such Service.
pub(crate) fn listeners_service<'a>(
    emqx: &Emqx<'a>,
    config: &Config,
    boot: Option<&Boot>,
    operator: Operator,
) -> Option<(Service<'a>, ListenerPorts)> {
    let template = emqx.service_part(ServiceKind::Listeners)?;
    let Some((root, boot)) = config.root().zip(boot) else {
        return Some((with_written_ports(&template, operator).0, ListenerPorts::default()));
    };
    if operator.is(releases::PORTS_FROM_CONFIG) {
        return Some(with_listeners(&template, listener_ports::from_config(root, true), operator));
    }
    if operator.is(releases::FIRST_PORTS_FROM_RAW_CONFIG) {
        // No pod is made until this first Service is accepted, so if it is refused it is the only one.
        let first = with_listeners(&template, listener_ports::from_config(root, false), operator);
        if first.1.kept.iter().any(|port| port.number == Some(0) || !names::is_dns_label(&port.name)) {
            return Some(first);
        }
    }
    Some(with_listeners(&template, listener_ports::from_broker(boot, operator), operator))
}

/// `ports` are those in the manifest's config, and `boot` is the cores'.
pub(crate) fn dashboard_service<'a>(
    emqx: &Emqx<'a>,
    ports: &[DashboardPort],
    boot: Option<&Boot>,
    operator: Operator,
) -> Option<Service<'a>> {
    // Without a port in the config the operator never gets as far as asking.
    let is_asked =
        operator.is(releases::DASHBOARD_PORTS_FROM_BROKER) && ports.iter().any(|port| port.number.is_some());
    let reported = boot.filter(|_| is_asked).map(|boot| dashboard::ports_in(Some(&boot.config), operator));
    let ports = reported.as_deref().unwrap_or(ports);
    let template = emqx.service_part(ServiceKind::Dashboard).filter(|_| !ports.is_empty())?;
    let (mut service, mut merge) = with_written_ports(&template, operator);
    for port in ports {
        let name =
            if operator.is(releases::BEFORE_2_2) { "dashboard-listeners-http-bind" } else { port.name };
        service.ports.extend(
            merge.keeps(name, port.number).then(|| ServicePort::supplied(name.into(), false, port.number)),
        );
    }
    Some(service)
}

fn with_written_ports<'a>(template: &Part<'a>, operator: Operator) -> (Service<'a>, Merge) {
    let (mut service, mut merge) = (Service::read(template), Merge::new(operator));
    service.ports.retain(|port| merge.keeps(&port.name, port.number));
    (service, merge)
}

pub(super) fn with_listeners<'a>(
    template: &Part<'a>,
    derived: Vec<ListenerPort>,
    operator: Operator,
) -> (Service<'a>, ListenerPorts) {
    let (mut service, mut merge) = with_written_ports(template, operator);
    let mut has_fallback = false;
    for (transport, number) in DEFAULT_LISTENERS {
        let name = || format!("{transport}-default");
        if derived.is_empty()
            && operator.is(releases::FALLS_BACK_TO_DEFAULT_PORTS)
            && merge.keeps(&name(), Some(number))
        {
            service.ports.push(ServicePort::supplied(name().into(), false, Some(number)));
            has_fallback = true;
        }
    }
    let mut derived = sorted(derived, |one, other| one.name.cmp(&other.name));
    let dropped = derived.extract_if(.., |port| !merge.keeps(&port.name, port.number)).collect();
    service.ports.extend(
        derived.iter().map(|port| ServicePort::supplied(port.name.clone().into(), port.is_udp, port.number)),
    );
    (service, ListenerPorts { kept: derived, dropped, has_fallback })
}
