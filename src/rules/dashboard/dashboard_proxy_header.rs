use crate::deployment::Cluster;
use crate::operator::DASHBOARD;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The dashboard expects a PROXY header, which neither the operator nor the probes send.
    ///
    /// Both call the pod directly, so the broker drops their connections and no pod becomes ready. Ask for the header on the
    /// HTTPS listener instead, and point the load balancer there.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: dashboard.listeners.http.proxy_header = true
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: "dashboard.listeners.https { bind = 18084, proxy_header = true }"
    /// ```
    Rule::new("dashboard-proxy-header", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    const KEY: &str = "dashboard.listeners.http.proxy_header";
    let cores = cluster.cores();
    let switch =
        cores.config().and_then(|config| config.at(KEY)).filter(|switch| switch.as_bool() == Some(true));
    let is_called = cluster.dashboard_ports.iter().any(|port| port.name == DASHBOARD);
    if let Some(place) = switch.and_then(|switch| cores.node.place(switch.origin)).filter(|_| is_called) {
        let message =
            say!("with {} the broker drops the operator's calls, so no pod becomes ready", place.name(KEY));
        findings.push(place.finding(Severity::Error, KEY, message, "set it on the HTTPS listener instead"));
    }
}
