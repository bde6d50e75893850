use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// Turning every listener off exposes all four default ports.
    ///
    /// When the operator finds no enabled listener it falls back to 1883, 8883, 8083 and 8084. That includes turning
    /// the listeners off on the cores alone, since the Service follows the cores' settings.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.enable = false
    ///       listeners.ssl.default.enable = false
    ///       listeners.ws.default.enable = false
    ///       listeners.wss.default.enable = false
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.enable = false
    ///       listeners.ws.default.enable = false
    ///       listeners.wss.default.enable = false
    /// ```
    Rule::new("all-listeners-disabled", Check::Cluster(check)).on(releases::FALLS_BACK_TO_DEFAULT_PORTS)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    if cluster.listener_ports.has_fallback {
        let message =
            say!("no listener is enabled, so {} exposes all of 1883, 8883, 8083 and 8084", cluster.operator);
        let help = "enable a listener in the config, or set `listenersServiceTemplate.enabled: false`";
        findings.push(Finding::warning(&cluster.config().field, message, help).with_key("listeners"));
    }
}
