use super::service_ports_unordered::is_unordered;
use crate::deployment::Cluster;
use crate::kubernetes::ServicePort;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The operator rewrites a LoadBalancer on every pass, because it forgets the node ports.
    ///
    /// These releases compare the live Service, which has node ports, with a template that has none. Some load
    /// balancers drop their clients on each rewrite.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.9}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   dashboardServiceTemplate:
    ///     spec:
    ///       type: LoadBalancer
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.9}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   dashboardServiceTemplate:
    ///     spec:
    ///       type: LoadBalancer
    ///       ports:
    ///         - {name: dashboard, port: 18083, targetPort: 18083, nodePort: 31083}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/982>
    Rule::new("node-ports-unpinned", Check::Cluster(check)).on(releases::FORGETS_NODE_PORTS)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let services = cluster.deployment.routes().map(|route| route.service);
    for service in
        services.filter(|service| service.spec.is_load_balancer() && !is_unordered(cluster, service))
    {
        if service.spec.allocates_node_ports() && !service.ports.iter().all(ServicePort::has_node_port) {
            findings.push(Finding::warning(
                &service.spec.field("ports"),
                say!(
                    "{} forgets allocated node ports, and so rewrites this LoadBalancer on every pass",
                    cluster.operator
                ),
                "list every port with a `nodePort`, or upgrade to 2.2.10",
            ));
        }
    }
}
