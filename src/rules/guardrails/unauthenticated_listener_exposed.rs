use super::{authentication_switched_off, has_client_check, published, requires_certificate};
use crate::deployment::Deployment;
use crate::report::{Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A LoadBalancer or NodePort publishes a listener that lets anyone in.
    ///
    /// Without an authenticator EMQX accepts every client. The guardrail wants to see one in the manifest, or a required
    /// client certificate: it does not count on the dashboard or on `envFrom`.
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
    ///       authentication = [{mechanism = password_based, backend = built_in_database}]
    ///   listenersServiceTemplate:
    ///     spec: {type: LoadBalancer}
    /// ```
    Rule::new("unauthenticated-listener-exposed", Check::Deployment(check)).opt_in()
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    let Some(config) = deployment.serving().config() else { return };
    for (route, listener) in published(deployment) {
        let is_bypassed = authentication_switched_off(listener, config).is_some()
            && !listener.node(config).is_some_and(requires_certificate);
        if is_bypassed || !has_client_check(listener, config) {
            let key = listener.key();
            let message = say!("this Service publishes `{}`, which lets any client in", Shown::name(&key));
            let help = "add an `authentication` that applies to it, turn it off, or use ClusterIP";
            findings.push(Finding::error(&route.service.spec.field("type"), message, help).with_key(&key));
        }
    }
}
