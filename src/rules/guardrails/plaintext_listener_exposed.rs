use super::published;
use crate::deployment::Deployment;
use crate::report::{Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A LoadBalancer or NodePort publishes a listener without TLS.
    ///
    /// Passwords cross it in the clear. Leave this off where the load balancer ends TLS itself.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec: {type: LoadBalancer}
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
    ///   listenersServiceTemplate:
    ///     spec: {type: LoadBalancer}
    /// ```
    Rule::new("plaintext-listener-exposed", Check::Deployment(check)).opt_in()
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    for (route, listener) in published(deployment)
        .filter(|(_, listener)| matches!(listener.transport.as_str(), "tcp" | "ws" | "udp"))
    {
        let key = listener.key();
        let message = say!("this Service publishes `{}`, which has no TLS", Shown::name(&key));
        findings.push(
            Finding::error(
                &route.service.spec.field("type"),
                message,
                "turn that listener off, or use ClusterIP",
            )
            .with_key(&key),
        );
    }
}
