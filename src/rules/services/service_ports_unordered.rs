use serde_json::{Value, json};

use crate::operator::{Cluster, Port, Service, releases};
use crate::report::{Edit, Finding, Fix, say};
use crate::rules::{Check, Rule};

rule! {
    /// The operator rewrites a LoadBalancer on most passes, because its ports come in random order.
    ///
    /// Some load balancers drop their clients on each rewrite. Ports that the template lists keep their order.
    /// Upgrading to 2.2.10 ends the loop, and so does listing every port with a node port.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.5}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   listenersServiceTemplate:
    ///     spec:
    ///       type: LoadBalancer
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.5}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   listenersServiceTemplate:
    ///     spec:
    ///       type: LoadBalancer
    ///       ports:
    ///         - {name: ssl-default, port: 8883, nodePort: 31001}
    ///         - {name: tcp-default, port: 1883, nodePort: 31002}
    ///         - {name: ws-default, port: 8083, nodePort: 31003}
    ///         - {name: wss-default, port: 8084, nodePort: 31004}
    /// ```
    ///
    /// ## Fix
    /// In files: the derived ports are listed in the template, by name. Node ports are unique in a cluster, so they
    /// are left to you; see [node-ports-unpinned](node-ports-unpinned.md).
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/982>
    Rule::new("service-ports-unordered", Check::Cluster(check)).on(releases::PORTS_IN_RANDOM_ORDER)
}

pub(super) fn is_unordered(cluster: &Cluster, service: &Service) -> bool {
    cluster.operator.is(releases::PORTS_IN_RANDOM_ORDER)
        && service.ports.iter().filter(|port| port.entry().is_none()).count() > 1
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for service in cluster
        .services()
        .filter(|service| service.template.is_load_balancer() && is_unordered(cluster, service))
    {
        let ports = service.template.spec.get("ports");
        let listed = |port: &Port| {
            let number = port.number.filter(|&number| number > 0)?;
            Some(json!({"name": port.name, "port": number, "protocol": port.protocol, "targetPort": number}))
        };
        let written = ports.json.as_array().into_iter().flatten().cloned().map(Some);
        let all: Option<Vec<Value>> =
            written.chain(service.ports.iter().filter(|port| port.entry().is_none()).map(listed)).collect();
        let fix = all.map(|all| {
            Fix::for_files("listed the derived ports", vec![Edit::Set(ports.field.clone(), all.into())])
        });
        let message = say!(
            "{} puts derived ports in random order, and so rewrites this LoadBalancer on most passes",
            cluster.operator
        );
        findings.push(
            Finding::warning(
                &ports.field,
                message,
                "list every port with a `nodePort`, or upgrade to 2.2.10",
            )
            .with_fix(fix),
        );
    }
}
