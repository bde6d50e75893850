use crate::operator::{Cluster, DASHBOARD, Pods};
use crate::report::{Certainty, Finding, Severity, Shown, say};
use crate::resource::Part;
use crate::rules::{Check, Rule};

rule! {
    /// A probe asks a port on which nothing in the pod listens, or in the wrong protocol.
    ///
    /// The pod never becomes ready, or is restarted for ever. Port 8081, the API of EMQX 4, is the usual case. It is
    /// a warning where `envFrom`, an `include` or a custom image may add a listener.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       readinessProbe:
    ///         httpGet: {path: /status, port: 8081}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       readinessProbe:
    ///         httpGet: {path: /status, port: dashboard}
    /// ```
    Rule::new("probe-port-closed", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for pods in &cluster.pods {
        for probe in
            pods.template.probes().iter().filter(|probe| !pods.has_probe_replaced(probe, cluster.operator))
        {
            let action = probe.get(if probe.has("httpGet") { "httpGet" } else { "tcpSocket" });
            if action.get("host").is_empty() {
                findings.extend(check_action(cluster, pods, &action, probe.has("httpGet")));
            }
        }
    }
}

/// A listener that answers, but not in the probe's protocol.
fn check_scheme(pods: &Pods, action: &Part, number: i32) -> Option<Finding> {
    let listener = pods.listeners().iter().find(|it| {
        it.port().map(i32::from) == Some(number) && !it.is_udp() && it.enabled == Certainty::Always
    })?;
    let scheme = if action.has("scheme") { action.get("scheme").text()? } else { "HTTP" };
    let speaks = match listener.transport.as_str() {
        "http" | "ws" => "HTTP",
        "https" | "wss" => "HTTPS",
        _ => "no HTTP",
    };
    (speaks != scheme).then(|| {
        let message = say!(
            "port {} is `{}`, which speaks {}, so this probe never succeeds",
            number,
            Shown::name(&listener.key()),
            speaks
        );
        Finding::error(
            &action.field,
            message,
            "ask the dashboard's port in its own `scheme`, or use `tcpSocket`",
        )
    })
}

fn check_action(cluster: &Cluster, pods: &Pods, action: &Part, is_http: bool) -> Option<Finding> {
    let port = action.get("port");
    let help = "ask the dashboard's port, with the path `/status`";
    let number = match port.text() {
        // The other rules of this family say why that port is missing or closed.
        Some(DASHBOARD) => {
            return check_scheme(
                pods,
                action,
                cluster.dashboard_ports.iter().find(|it| it.name == DASHBOARD)?.number?,
            )
            .filter(|_| is_http);
        }
        Some(name) => match pods.port_named(name) {
            Some(number) => number?,
            None if name.parse::<u16>().is_ok() => {
                return Some(Finding::error(
                    &port.field,
                    "a quoted number is taken for a port's name, so no pod can be made",
                    "drop the quotes",
                ));
            }
            None => {
                let message = say!(
                    "the container has no port named `{}`, so this probe never succeeds",
                    Shown::name(name)
                );
                return Some(Finding::error(&port.field, message, help));
            }
        },
        None => i32::try_from(port.integer()?).ok()?,
    };
    if pods.may_listen_on(number, false) {
        return check_scheme(pods, action, number).filter(|_| is_http);
    }
    let is_proven =
        cluster.broker.is_official && !cluster.has_unseen_settings(pods) && !pods.may_be_injected();
    let severity = if is_proven { Severity::Error } else { Severity::Warning };
    let message =
        say!("nothing in the {} pods listens on port {}, so this probe never succeeds", pods.role, number);
    Some(Finding::new(severity, &port.field, message, help))
}
