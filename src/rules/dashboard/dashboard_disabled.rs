use crate::deployment::Cluster;
use crate::operator::{DASHBOARD, releases};
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The HTTP dashboard is off, but the probes and the operator need it.
    ///
    /// The default probes ask the container port `dashboard`, which bind 0 removes. The operator needs the API on
    /// HTTP or HTTPS. With HTTPS alone it checks the certificate against the pod's address, which few certificates
    /// name; that is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       dashboard.listeners.http.bind = 0
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   dashboardServiceTemplate:
    ///     enabled: false
    /// ```
    Rule::new("dashboard-disabled", Check::Cluster(check)).on(releases::KNOWS_DASHBOARD_HTTPS)
}

const KEY: &str = "dashboard.listeners.http.bind";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    if cluster.dashboard_ports.iter().any(|port| port.name == DASHBOARD) {
        return;
    }
    let keep_it = "give it a port, and keep it private with `dashboardServiceTemplate.enabled: false`";
    let breaks_probes = cluster.deployment.pods.iter().any(|pods| {
        cluster.emqx.template(pods.role).probes_port_named(DASHBOARD)
            && !pods.port_names().contains(DASHBOARD)
    });
    let (severity, outcome, help) = if cluster.dashboard_ports.is_empty() {
        (Severity::Error, "the operator has no API to call and no pod becomes ready", keep_it)
    } else if breaks_probes {
        (
            Severity::Error,
            "probes of the port `dashboard` fail and no pod becomes ready",
            "point `livenessProbe` and `readinessProbe` at `dashboard-https`",
        )
    } else {
        (
            Severity::Warning,
            "the operator calls HTTPS, and needs a certificate that it trusts for each pod's address",
            keep_it,
        )
    };
    let span = cluster.config().root().and_then(|root| root.at(KEY)?.key_span());
    let message = say!("the operator reads `{}` as port 0, so {}", KEY, outcome);
    findings
        .push(Finding::new(severity, &cluster.config().field, message, help).with_key(KEY).with_span(span));
}
