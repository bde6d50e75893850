use std::collections::BTreeMap;

use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A template port repeats a derived port under another name.
    ///
    /// Operator 2 let a template port replace the derived port of the same number. Operator 3 merges by name alone,
    /// so both stay, and the API server refuses a Service that has one port twice.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps.emqx.io/v3beta1
    /// spec:
    ///   image: emqx/emqx:6.2.0
    ///   listenersServiceTemplate:
    ///     spec:
    ///       ports:
    ///         - {name: mqtt, port: 1883}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps.emqx.io/v3beta1
    /// spec:
    ///   image: emqx/emqx:6.2.0
    ///   listenersServiceTemplate:
    ///     spec:
    ///       ports:
    ///         - {name: tcp-default, port: 1883}
    /// ```
    Rule::new("service-port-duplicate", Check::Cluster(check)).on(releases::MERGES_PORTS_BY_NAME)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for service in cluster
        .deployment
        .routes()
        .map(|route| route.service)
        .filter(|service| service.written_ports().next().is_some())
    {
        let mut written = BTreeMap::new();
        for port in &service.ports {
            let Some(number) = port.number else { continue };
            let address = format!("{number}/{}", port.protocol);
            if let Some(field) = written.get(&address) {
                let name = Shown::name(&port.name);
                findings.push(Finding::error(
                    field,
                    say!("port {} is also the port `{}`, and {} keeps both, so the API server refuses the Service", Shown::name(&address), name, cluster.operator),
                    say!("name this port `{}`, or remove it", name)).about_clash((service.field.to_string(), &address)));
            } else if let Some(field) = port.field() {
                written.insert(address, field.clone());
            }
        }
    }
}
