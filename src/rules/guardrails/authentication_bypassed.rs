use super::{authentication_switched_off, published, requires_certificate};
use crate::deployment::Deployment;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// A listener that skips authentication is published outside the cluster.
    ///
    /// `enable_authn = false` is usually meant for clients inside the cluster. The operator puts every enabled listener
    /// on the one listeners Service, so a LoadBalancer or NodePort publishes that one too. A listener that requires a
    /// client certificate is fine.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.backend { bind = 11883, enable_authn = false }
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
    ///       listeners.tcp.backend { bind = 11883, enable_authn = false }
    ///   listenersServiceTemplate:
    ///     spec: {type: ClusterIP}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/943>
    Rule::new("authentication-bypassed", Check::Deployment(check))
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    let pods = deployment.serving();
    let Some(config) = pods.config() else { return };
    for (_, listener) in
        published(deployment).filter(|(_, listener)| !listener.node(config).is_some_and(requires_certificate))
    {
        let Some(place) =
            authentication_switched_off(listener, config).and_then(|switch| pods.node.place(switch.origin))
        else {
            continue;
        };
        let key = format!("{}.enable_authn", listener.key());
        let message = say!(
            "{} is false, and the listeners Service publishes that listener outside the cluster",
            place.name(&key)
        );
        let help =
            "keep this Service a ClusterIP, and publish the other listeners with a Service of your own";
        findings.push(place.finding(Severity::Warning, &key, message, help));
    }
}
