use crate::deployment::{BrokerPods, Cluster};
use crate::operator::{DASHBOARD, DashboardPort, releases};
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The broker, the probes and the operator disagree about the dashboard's port.
    ///
    /// The operator calls the API on the port in the config, 18083 by default, and adds it to the pod as the port
    /// `dashboard`, which the default probes ask. Pods never become ready if a variable moves the bind, if the
    /// template's `dashboard` port has another number, or if a template port takes that number under another name.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       ports:
    ///         - {name: http, containerPort: 18083}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       ports:
    ///         - {name: dashboard, containerPort: 18083}
    /// ```
    Rule::new("dashboard-port-mismatch", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    // The operator calls the first of these; a wrong HTTPS port beside a right HTTP one stops nothing.
    let Some(dashboard) = cluster.dashboard_ports.first() else { return };
    let Some(number) = dashboard.number else { return };
    for pods in &cluster.deployment.pods {
        // Before 2.2 the probes ask the number, and container ports play no part.
        let in_template = template_port(cluster, pods, dashboard, number)
            .filter(|_| cluster.operator.is(releases::FROM_2_2));
        findings.extend(in_template.or_else(|| variable(pods, dashboard, number)));
    }
}

fn template_port(
    cluster: &Cluster,
    pods: &BrokerPods,
    dashboard: &DashboardPort,
    number: i32,
) -> Option<Finding> {
    let (name, key) = (dashboard.name, dashboard.key);
    let ports = &pods.pod.main.ports;
    match pods.port_named(name) {
        // Operator 3's CRD refuses such a port itself.
        Some(Some(other)) if other != number && cluster.operator.is(releases::BEFORE_3) => {
            Some(Finding::error(
                ports.iter().find(|port| port.name == name)?.field()?,
                say!(
                    "the port `{}` is {}, but the operator calls {}, from `{}`, so no pod becomes ready",
                    name,
                    other,
                    number,
                    key
                ),
                say!("set `{} = {}` in the config, or make this port {}", key, other, number),
            ))
        }
        None if cluster.emqx.template(pods.role).probes_port_named(name)
            || !pods.may_listen_on(number, false) && name == DASHBOARD =>
        {
            Some(Finding::error(
                ports.iter().find(|port| port.number == Some(number))?.field()?,
                say!(
                    "this port takes {} under another name, so the operator drops its port `{}` and no pod becomes ready",
                    number,
                    name
                ),
                say!("name it `{}`, or remove it", name),
            ))
        }
        _ => None,
    }
}

fn variable(pods: &BrokerPods, dashboard: &DashboardPort, number: i32) -> Option<Finding> {
    let listener = pods.listener(dashboard.key.strip_suffix(".bind")?)?;
    let running = listener.port().filter(|_| listener.enabled != Certainty::Maybe)?;
    let place = pods
        .node
        .place(listener.bind_origin)
        .filter(|place| place.variable.is_some() && i32::from(running) != number)?;
    let message = say!(
        "{} moves the dashboard to port {}, but the operator and the probes use {}, so no pod becomes ready",
        place.name(dashboard.key),
        running,
        number
    );
    Some(place.finding(
        Severity::Error,
        dashboard.key,
        message,
        say!("set `{}` in the config instead", dashboard.key),
    ))
}
