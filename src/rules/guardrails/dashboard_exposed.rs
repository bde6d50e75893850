use crate::broker::ListenerGroup;
use crate::deployment::Deployment;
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
    Rule::new("dashboard-exposed", Check::Deployment(check)).opt_in()
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    for route in deployment.routes().filter(|route| route.service.spec.is_external()) {
        let (pods, reaches) = (route.pods, route.reach());
        let mut dashboards = pods
            .listeners()
            .iter()
            .filter(|it| it.group == ListenerGroup::Dashboard && it.enabled != Certainty::Never);
        if dashboards.any(reaches) {
            let message = "this Service publishes the dashboard and the management API outside the cluster";
            findings.push(Finding::error(
                &route.service.spec.field("type"),
                message,
                "use ClusterIP, behind an Ingress that checks who calls",
            ));
        }
    }
}
