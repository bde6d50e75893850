use crate::broker::ListenerGroup;
use crate::deployment::BrokerNode;
use crate::hocon::{Node, Value};
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// A TLS listener verifies client certificates, but lets in clients that send none.
    ///
    /// `verify_peer` checks a certificate only if there is one. Without `fail_if_no_peer_cert`, and with no
    /// authenticator, anyone can connect.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.ssl.default.ssl_options.verify = verify_peer
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.ssl.default.ssl_options {
    ///         verify = verify_peer
    ///         fail_if_no_peer_cert = true
    ///       }
    /// ```
    Rule::new("optional-client-certificate", Check::Node(check))
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let config = &node.boot.config;
    let may_be_on = |switch: &Node| switch.as_bool() != Some(false);
    let has_authenticator = |holder: &Node| {
        holder.get("authentication").is_some_and(|chain| {
            chain.value == Value::Unknown
                || chain.elements().iter().any(|it| it.get("enable").is_none_or(may_be_on))
        })
    };
    let is_authenticated = has_authenticator(config);
    for listener in &node.boot.listeners {
        let is_tls =
            listener.group == ListenerGroup::Mqtt && matches!(listener.transport.as_str(), "ssl" | "wss");
        let Some(settings) = listener.node(config).filter(|_| is_tls && listener.enabled != Certainty::Never)
        else {
            continue;
        };
        let Some(verify) = settings.at("ssl_options.verify").filter(|it| it.as_str() == Some("verify_peer"))
        else {
            continue;
        };
        let authenticates = settings.get("enable_authn").is_none_or(may_be_on)
            && (is_authenticated || has_authenticator(settings));
        if authenticates || settings.at("ssl_options.fail_if_no_peer_cert").is_some_and(may_be_on) {
            continue;
        }
        let key = listener.key() + ".ssl_options.verify";
        let Some(setting) = node.setting(&key, verify.origin) else { continue };
        let message = say!(
            "{} is `verify_peer` without `fail_if_no_peer_cert` or an authenticator, so a client with no certificate gets in",
            setting.name()
        );
        findings.push(setting.finding(
            Severity::Warning,
            message,
            "set `fail_if_no_peer_cert = true` beside it",
        ));
    }
}
