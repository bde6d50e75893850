use crate::broker::Listener;
use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The dashboard's port is changed on a running cluster.
    ///
    /// Operator 2.2 at once calls the old pods on the new port, and the roll-out stalls. So does 2.3.0 if the stored config
    /// is empty. Otherwise operator 2.3 cuts the bind out of the config; that is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: dashboard.listeners.http.bind = 8080}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   dashboardServiceTemplate:
    ///     spec:
    ///       ports:
    ///         - {name: dashboard, port: 8080, targetPort: 18083}
    /// ```
    Rule::new("dashboard-port-changed", Check::Change(check)).on(releases::BLUE_GREEN)
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let (Some(before), Some(after)) = (old.dashboard_ports.first(), new.dashboard_ports.first()) else {
        return;
    };
    let (Some(was), Some(is)) = (before.number, after.number) else { return };
    // Old pods that answer on the new port anyway are no obstacle: this update is what mends them.
    if was == is
        || old
            .cores()
            .listener(after.key.trim_end_matches(".bind"))
            .and_then(|listener| listener.port())
            .map(i32::from)
            == Some(is)
    {
        return;
    }
    // Nor are pods that never started, because another listener had that port.
    let is_rival = |it: &&Listener| {
        it.enabled == Certainty::Always && !it.is_udp() && it.port().map(i32::from) == Some(was)
    };
    if old.cores().listeners().iter().filter(is_rival).count() > 1 {
        return;
    }
    let is_forgotten = new.operator.is(releases::FORGETS_EMPTY_CONFIG) && old.config().text() == Some("");
    let (severity, outcome) = if new.operator.is(releases::SERIES_2_2) || is_forgotten {
        (Severity::Error, "calls the running pods on the new port, and the roll-out stalls")
    } else {
        (Severity::Warning, "cuts that bind out, so the change is lost and the API may be too")
    };
    let message = say!("`{}` moves the API from {} to {}; {} {}", after.key, was, is, new.operator, outcome);
    let help = "keep the bind, and map another port to it in `dashboardServiceTemplate`";
    findings.push(
        Finding::new(severity, &new.config().field, message, help).with_key(after.key).with_span(after.span),
    );
}
