use std::cell::LazyCell;

use crate::deployment::{BrokerPods, Deployment, Route};
use crate::kubernetes::{ServicePort, Target, names};
use crate::report::{Field, Finding, Severity, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A port of a Service leads to nothing in the pod.
    ///
    /// Without `targetPort` a port leads to its own number. Connections to a port that no listener serves are
    /// refused. It is a warning, because a listener may be added through the dashboard. A `targetPort` that names
    /// no container port is an error: the operator adds container ports for the dashboard only.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec:
    ///       ports:
    ///         - {name: mqtts, port: 443}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec:
    ///       ports:
    ///         - {name: mqtts, port: 443, targetPort: 8883}
    /// ```
    Rule::new("service-port-unserved", Check::Deployment(check))
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    for Route { service, pods, .. } in deployment.routes() {
        let port_names = LazyCell::new(|| pods.port_names());
        for (port, field) in service.written_ports() {
            match port.target {
                Target::Name(name) if names::is_port_name(name) && !port_names.contains(name) => {
                    let others = pods
                        .pod
                        .context
                        .around
                        .other_ports
                        .as_ref()
                        .filter(|_| pods.node.operator().is_none());
                    let is_shared = others.is_some_and(|names| names.contains(name));
                    findings.push(Finding::new(
                        if is_shared { Severity::Warning } else { Severity::Error },
                        &field.key("targetPort"),
                        say!(
                            "the {} have no port named `{}`, so this port gets no endpoints",
                            pods.name(),
                            Shown::name(name)
                        ),
                        "write the number, or add that name to the pod template's `ports`",
                    ));
                }
                Target::Number(number) => findings.extend(unanswered(pods, number, port, field)),
                // EMQX's chart names the ports of listeners that are off. An operator's own port has its own rules.
                Target::Name(name) if name != "dashboard" || pods.node.operator().is_none() => {
                    let is_bound =
                        |number| pods.listeners().iter().any(|it| it.port().map(i32::from) == Some(number));
                    let number = pods.port_named(name).flatten().filter(|&number| !is_bound(number));
                    findings.extend(number.and_then(|number| unanswered(pods, number, port, field)));
                }
                _ => {}
            }
        }
    }
}

fn unanswered(pods: &BrokerPods, number: i32, port: &ServicePort, field: &Field) -> Option<Finding> {
    ((1..=65535).contains(&number) && !pods.may_listen_on(number, port.is_udp())).then(|| {
        Finding::warning(
            field,
            say!("this port leads to {}, where no listener of the {} is enabled", number, pods.name()),
            "set `targetPort` and `protocol` to those of a listener, or add the listener",
        )
    })
}
