use crate::operator::{Cluster, Target};
use crate::report::{Finding, Shown, names, say};
use crate::rules::{Check, Rule};

rule! {
    /// A port of a Service template leads to nothing in the pod.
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
    Rule::new("service-port-unserved", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for service in cluster.services() {
        let pods = cluster.pods_behind(service.template.kind);
        for (port, entry) in service.written() {
            match &port.target {
                Target::Name(name) if names::is_port_name(name) && !pods.has_port_named(name) => {
                    findings.push(Finding::error(
                        &entry.get("targetPort").field,
                        say!(
                            "the {} pods have no port named `{}`, so this port gets no endpoints",
                            pods.role,
                            Shown::name(name)
                        ),
                        "write the number, or add that name to the pod template's `ports`",
                    ));
                }
                &Target::Number(number @ 1..=65535) if !pods.may_listen_on(number, port.is_udp()) => {
                    findings.push(Finding::warning(
                        &entry.field,
                        say!(
                            "this port leads to {}, where no listener of the {} pods is enabled",
                            number,
                            pods.role
                        ),
                        "set `targetPort` and `protocol` to those of a listener, or add the listener",
                    ));
                }
                _ => {}
            }
        }
    }
}
