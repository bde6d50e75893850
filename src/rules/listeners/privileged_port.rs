use crate::broker::Listener;
use crate::deployment::BrokerPods;
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// A listener binds a port below 1024, which the broker's user may not be allowed to.
    ///
    /// The broker runs as user 1000. Some container runtimes let it bind any port; under the others the node fails to start.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: listeners.wss.default.bind = 443
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec:
    ///       ports:
    ///         - {name: wss-default, port: 443, targetPort: 8084}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx/issues/12018>
    Rule::new("privileged-port", Check::Pod(check))
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let is_low = |it: &&Listener| {
        it.enabled == Certainty::Always && it.port().is_some_and(|port| (1..1024).contains(&port))
    };
    let Some(listener) = pods.listeners().iter().find(is_low) else { return };
    if pods.pod.main.runs_as_root() || pods.pod.has_sysctl("net.ipv4.ip_unprivileged_port_start") {
        return;
    }
    // The operator passes the dashboard's port on from the config.
    let (place, key) = (pods.node.place_or_config(listener.bind_origin), format!("{}.bind", listener.key()));
    let message =
        say!("{} is below 1024, which user 1000 cannot bind under many container runtimes", place.name(&key));
    findings.push(place.finding(
        Severity::Warning,
        &key,
        message,
        "keep a high port, and map the low one to it in the Service template",
    ));
}
