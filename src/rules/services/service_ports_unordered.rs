use crate::deployment::Cluster;
use crate::kubernetes::Service;
use crate::operator::releases;
use crate::report::{Finding, Fix, say};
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
        && service.ports.iter().filter(|port| port.field().is_none()).count() > 1
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let services = cluster.deployment.routes().map(|route| route.service);
    for service in
        services.filter(|service| service.spec.is_load_balancer() && is_unordered(cluster, service))
    {
        let fix =
            service.listing_of_ports().map(|edit| Fix::for_files("listed the derived ports", vec![edit]));
        let message = say!(
            "{} puts derived ports in random order, and so rewrites this LoadBalancer on most passes",
            cluster.operator
        );
        findings.push(
            Finding::warning(
                &service.spec.field("ports"),
                message,
                "list every port with a `nodePort`, or upgrade to 2.2.10",
            )
            .with_fix(fix),
        );
    }
}
