use crate::broker::{Bind, Listener};
use crate::deployment::Deployment;
use crate::hocon::Node;
use crate::report::{Certainty, Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A Service has an IPv6 address, and leads to listeners that take only IPv4.
    ///
    /// The default address, `0.0.0.0`, is IPv4 alone, and so is a bind that is only a port. Connections over IPv6 are refused.
    /// Bind `"[::]:1883"`, which takes both families. The dashboard needs `inet6 = true` as well.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec: {ipFamilies: [IPv6]}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec: {ipFamilies: [IPv4]}
    /// ```
    Rule::new("ipv6-service-unserved", Check::Deployment(check))
}

const MOST_NAMED: usize = 4;

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    for route in deployment.routes() {
        let Some(field) = route.service.spec.ipv6_demand().filter(|_| !route.pods.pod.has_sidecar()) else {
            continue;
        };
        let config = &route.pods.node.boot.config;
        let takes_only_ipv4 = |listener: &&Listener| {
            let is_switched =
                listener.node(config).and_then(|it| it.get("inet6")).and_then(Node::as_bool) == Some(true);
            matches!(listener.bind, Bind::At { address, .. } if address.is_none_or(|it| it.is_ipv4()))
                && !is_switched
        };
        let is_reached = route.reach();
        let deaf =
            route.pods.listeners().iter().filter(|it| it.enabled == Certainty::Always && is_reached(it));
        let names =
            deaf.filter(takes_only_ipv4).take(MOST_NAMED).map(|it| say!("`{}`", Shown::name(&it.key())));
        let names = Shown::listed(names, "and");
        if !names.is_empty() {
            let message = say!(
                "this Service takes IPv6, but connections over it are refused by {}, on IPv4 only",
                names
            );
            findings.push(Finding::warning(&field, message, "bind an address such as \"[::]:1883\""));
        }
    }
}
