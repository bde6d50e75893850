use crate::operator::{Cluster, Pods};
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
    Rule::new("privileged-port", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let found = cluster.pods.iter().find_map(|pods| {
        let listener = pods.listeners().iter().find(|it| {
            it.enabled == Certainty::Always && it.port().is_some_and(|port| (1..1024).contains(&port))
        })?;
        // The operator passes the dashboard's port on from the config.
        let place = cluster.place(pods, listener.bind_origin).unwrap_or_else(|| cluster.config_place());
        Some((listener, place)).filter(|_| !is_permitted(pods))
    });
    if let Some((listener, place)) = found {
        let key = format!("{}.bind", listener.key());
        let message = say!(
            "{} is below 1024, which user 1000 cannot bind under many container runtimes",
            place.name(&key)
        );
        findings.push(place.finding(
            Severity::Warning,
            &key,
            message,
            "keep a high port, and map the low one to it in the Service template",
        ));
    }
}

fn is_permitted(pods: &Pods) -> bool {
    let [pod, container] =
        ["podSecurityContext", "containerSecurityContext"].map(|key| &pods.template.spec.json[key]);
    let mut sysctls = pod["sysctls"].as_array().into_iter().flatten();
    container["runAsUser"] == 0
        || sysctls.any(|sysctl| sysctl["name"] == "net.ipv4.ip_unprivileged_port_start")
}
