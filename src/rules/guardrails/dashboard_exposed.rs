use crate::broker::ListenerGroup;
use crate::operator::Cluster;
use crate::report::{Certainty, Finding};
use crate::rules::{Check, Rule};

rule! {
    /// A LoadBalancer or NodePort publishes the dashboard.
    ///
    /// The same port serves the management API. A port of the listeners Service that leads to it counts too.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   dashboardServiceTemplate:
    ///     spec: {type: LoadBalancer}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   dashboardServiceTemplate:
    ///     spec: {type: ClusterIP}
    /// ```
    Rule::new("dashboard-exposed", Check::Cluster(check)).opt_in()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for service in cluster.services().filter(|service| service.template.is_external()) {
        let pods = cluster.pods_behind(service.template.kind);
        let reachable = service.reachable(pods);
        let mut dashboards = pods
            .listeners()
            .iter()
            .filter(|it| it.group == ListenerGroup::Dashboard && it.enabled != Certainty::Never);
        if dashboards.any(|listener| reachable.includes(listener)) {
            let message = "this Service publishes the dashboard and the management API outside the cluster";
            findings.push(Finding::error(
                &service.template.spec.field.key("type"),
                message,
                "use ClusterIP, behind an Ingress that checks who calls",
            ));
        }
    }
}
