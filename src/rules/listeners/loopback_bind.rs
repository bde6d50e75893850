use crate::broker::{Bind, Listener, ListenerGroup};
use crate::deployment::{Deployment, Route};
use crate::hocon::Origin;
use crate::kubernetes::ContainerKind;
use crate::report::{Certainty, Finding, Severity, Shown, say};
use crate::resource::ServiceKind;
use crate::rules::{Check, Rule};

rule! {
    /// A Service leads to a listener that is bound to the loopback address.
    ///
    /// Connections to the pod's own address are refused. From 6.2.1, `EMQX_SECURITY_PROFILE=hardened` moves
    /// every MQTT listener without an address there too.
    ///
    /// It is an error if the Service template asks for the port and no other container could forward it.
    /// Otherwise it is a warning, since the operator exposes every listener, including one that is meant
    /// for a sidecar.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.bind = "127.0.0.1:1883"
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.bind = "0.0.0.0:1883"
    /// ```
    Rule::new("loopback-bind", Check::Deployment(check))
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    deployment.routes().for_each(|route| check_route(route, findings));
}

fn check_route(route: Route, findings: &mut Vec<Finding>) {
    let (pods, node) = (route.pods, &route.pods.node);
    let is_loopback =
        |it: &Listener| matches!(it.bind, Bind::At { address: Some(address), .. } if address.is_loopback());
    let running = || node.boot.listeners.iter().filter(|it| it.enabled != Certainty::Never);
    for listener in running().filter(|it| is_loopback(it)).take(MOST_REPORTED) {
        let shares_port =
            |other: &Listener| other.port() == listener.port() && other.is_udp() == listener.is_udp();
        if (listener.group == ListenerGroup::Dashboard) != (route.kind == ServiceKind::Dashboard)
            || running().any(|other| shares_port(other) && !is_loopback(other))
        {
            continue;
        }
        let Some(port) = route.service.ports.iter().find(|port| route.leads_to(port, listener)) else {
            continue;
        };
        let key = listener.key() + ".bind";
        let profile =
            node.variables.iter().position(|it| it.name == "EMQX_SECURITY_PROFILE").map(Origin::Variable);
        let Some(setting) = node.setting(&key, listener.bind_origin).or_else(|| node.setting(&key, profile?))
        else {
            continue;
        };
        // The operator and the probes call the dashboard at the pod's address.
        let is_proven = (port.field().is_some()
            || listener.group == ListenerGroup::Dashboard && listener.transport == "http")
            && listener.enabled == Certainty::Always
            && listener.bind_origin != Origin::Default
            && !pods.pod.has_container(ContainerKind::Beside);
        let message = say!(
            "{} is on the loopback address, so connections through the Service port `{}` will be refused",
            setting.name(),
            Shown::name(&port.name)
        );
        let help = say!("bind \"0.0.0.0:{}\"", listener.port().unwrap_or_default());
        findings.push(setting.finding(
            if is_proven { Severity::Error } else { Severity::Warning },
            message,
            help,
        ));
    }
}

/// Each is compared with every listener and every port.
const MOST_REPORTED: usize = 64;
