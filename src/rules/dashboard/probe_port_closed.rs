use crate::operator::{Cluster, DASHBOARD, Pods, releases};
use crate::report::{Finding, Severity, text};
use crate::resource::{Part, Role};
use crate::rules::{Check, Rule};

rule! {
    /// A probe asks a port on which nothing in the pod listens.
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
        for probe in pods.template.probes().iter().filter(|probe| !is_replaced(cluster, pods, probe)) {
            let action = probe.get(if probe.has("httpGet") { "httpGet" } else { "tcpSocket" });
            if action.get("host").is_empty() {
                findings.extend(check_port(cluster, pods, &action.get("port")));
            }
        }
    }
}

/// Operator 3 puts its own readiness probe on cores, unless theirs is an HTTP GET of another path than `/status`.
fn is_replaced(cluster: &Cluster, pods: &Pods, probe: &Part) -> bool {
    let is_readiness = std::ptr::eq(probe.json, &pods.template.spec.json["readinessProbe"]);
    let is_kept = probe.has("httpGet") && probe.json["httpGet"]["path"] != "/status";
    cluster.operator.is(releases::FROM_3) && pods.role == Role::Core && is_readiness && !is_kept
}

fn check_port(cluster: &Cluster, pods: &Pods, port: &Part) -> Option<Finding> {
    let help = "ask the dashboard's port, with the path `/status`";
    let number = match port.text() {
        // The other rules of this family say why that port is missing.
        Some(DASHBOARD) => return None,
        Some(name) => match pods.ports.iter().find(|(own, _)| own == name) {
            Some((_, number)) => (*number)?,
            None if name.parse::<u16>().is_ok() => {
                return Some(Finding::error(
                    &port.field,
                    "a quoted number is taken for a port's name, so no pod can be made",
                    "drop the quotes",
                ));
            }
            None => {
                let message = format!(
                    "the container has no port named `{}`, so this probe never succeeds",
                    text::shown(name)
                );
                return Some(Finding::error(&port.field, message, help));
            }
        },
        None => i32::try_from(port.integer()?).ok()?,
    };
    let is_proven =
        cluster.broker.is_official && !cluster.has_unseen_settings(pods) && !pods.may_be_injected();
    let severity = if is_proven { Severity::Error } else { Severity::Warning };
    let message =
        format!("nothing in the {} pods listens on port {number}, so this probe never succeeds", pods.role);
    (!pods.may_listen_on(number, false)).then(|| Finding::new(severity, &port.field, message, help))
}
