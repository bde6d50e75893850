use crate::deployment::Cluster;
use crate::operator::{DASHBOARD, releases};
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The HTTP dashboard is off, but the probes and the operator need it.
    ///
    /// The default probes ask the container port `dashboard`, which bind 0 removes. The operator needs the API on
    /// HTTP or HTTPS. With HTTPS alone it checks the certificate against the pod's address, which few certificates
    /// name; that is a warning.
    ///
    /// Operator 2.2 reads a bind of `null` as port 0 too. Later releases go on calling 18083, while the broker falls
    /// back on its own default, which is 0; that is a warning, since a stored setting may still give it a port.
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
    Rule::new("dashboard-disabled", Check::Cluster(check)).on(releases::FROM_2_2)
}

const KEY: &str = "dashboard.listeners.http.bind";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let http = cluster.dashboard_ports.iter().find(|port| port.name == DASHBOARD);
    if http.is_some_and(|port| !port.is_off) {
        return;
    }
    let keep_it = "give it a port, and keep it private with `dashboardServiceTemplate.enabled: false`";
    if let Some(port) = http.filter(|port| port.number != Some(0)) {
        if cluster
            .cores()
            .listener("dashboard.listeners.http")
            .is_some_and(|it| it.enabled == Certainty::Never)
        {
            let message = say!("`{}` is null, which turns off the API that the operator calls", KEY);
            let finding = Finding::warning(&cluster.config().field, message, keep_it);
            findings.push(finding.with_key(KEY).with_span(port.span));
        }
        return;
    }
    let breaks_probes = cluster.deployment.pods.iter().any(|pods| {
        cluster.emqx.template(pods.role).probes_port_named(DASHBOARD)
            && !pods.port_names().contains(DASHBOARD)
    });
    let (severity, outcome, help) = if http.is_some() || cluster.dashboard_ports.is_empty() {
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
    let span = cluster
        .config()
        .root()
        .and_then(|root| root.at("dashboard.listeners.http")?.as_object()?.get("bind")?.key_span());
    let message = say!("the operator reads `{}` as port 0, so {}", KEY, outcome);
    findings
        .push(Finding::new(severity, &cluster.config().field, message, help).with_key(KEY).with_span(span));
}
