use crate::broker::ListenerGroup;
use crate::deployment::BrokerPods;
use crate::kubernetes::ProbeTarget;
use crate::operator::DASHBOARD;
use crate::report::{Certainty, Finding, Severity, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A probe asks a port on which nothing in the pod listens, or in the wrong protocol.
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
    Rule::new("probe-port-closed", Check::Pod(check))
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let targets = pods.pod.main.probes.iter().filter_map(|probe| probe.target());
    findings.extend(targets.filter(|target| !target.has_host).filter_map(|target| match target.port.text {
        // Under an operator, the other rules of this family say why that port is missing or closed.
        Some(DASHBOARD) if pods.node.operator().is_some() => {
            check_scheme(pods, &target, pods.port_named(DASHBOARD)??)
        }
        _ => check_port(pods, &target),
    }));
}

/// A listener that answers, but not in the probe's protocol.
fn check_scheme(pods: &BrokerPods, target: &ProbeTarget, number: i32) -> Option<Finding> {
    let scheme = target.http.as_ref()?.scheme?;
    let listener = pods.listeners().iter().find(|it| {
        it.port().map(i32::from) == Some(number) && !it.is_udp() && it.enabled == Certainty::Always
    })?;
    let speaks = match listener.transport.as_str() {
        "http" | "ws" => "HTTP",
        "https" | "wss" => "HTTPS",
        _ => "no HTTP",
    };
    (speaks != scheme).then(|| {
        let message = say!(
            "port {} is `{}`, which speaks {}, so this probe never succeeds",
            number,
            Shown::name(&listener.key()),
            speaks
        );
        Finding::error(
            &target.field,
            message,
            "ask the dashboard's port in its own `scheme`, or use `tcpSocket`",
        )
    })
}

fn check_port(pods: &BrokerPods, target: &ProbeTarget) -> Option<Finding> {
    let (port, help) = (&target.port, "ask the dashboard's port, with the path `/status`");
    let number = match port.text.map(|name| (name, pods.port_named(name))) {
        Some((_, Some(number))) => number?,
        Some((name, None)) if name.parse::<u16>().is_ok() => {
            let message = "a quoted number is taken for a port's name, so no pod can be made";
            return Some(Finding::error(&port.field, message, "drop the quotes"));
        }
        Some((name, None)) => {
            let message =
                say!("the container has no port named `{}`, so this probe never succeeds", Shown::name(name));
            return Some(Finding::error(&port.field, message, help));
        }
        None => i32::try_from(port.number?).ok()?,
    };
    if pods.may_listen_on(number, false) {
        return check_scheme(pods, target, number);
    }
    let is_proven = !pods.node.may_have_other_settings() && !pods.pod.metadata.asks_for_injection();
    let severity = if is_proven { Severity::Error } else { Severity::Warning };
    let message =
        say!("nothing in the {} listens on port {}, so this probe never succeeds", pods.name(), number);
    let has_dashboard = pods.listeners().iter().any(|it| it.group == ListenerGroup::Dashboard);
    let help = match pods.node.operator() {
        None if !has_dashboard => {
            "set `dashboard.listeners.http.bind`, which a mounted config file takes away with the image's own"
        }
        _ => help,
    };
    Some(Finding::new(severity, &port.field, message, help))
}
