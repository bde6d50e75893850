use super::configs;
use crate::broker::Listener;
use crate::deployment::Cluster;
use crate::operator::{DASHBOARD, DEFAULT_DASHBOARD_PORT, changes, releases};
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The dashboard's port is changed on a running cluster.
    ///
    /// Operator 2.2 at once calls the old pods on the new port, and the roll-out stalls. So does 2.3.0 if the stored config
    /// is empty, or if the bind is all that the new one holds. Otherwise operator 2.3 cuts the bind out of the config; that is
    /// a warning. It also cuts out a bind of which only the address changes.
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

const KEEP_THE_BIND: &str = "keep the bind, and map another port to it in `dashboardServiceTemplate`";

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    findings.extend(moved_api(old, new).or_else(|| cut_bind(old, new)));
}

fn moved_api(old: &Cluster, new: &Cluster) -> Option<Finding> {
    let (before, after) = (old.dashboard_ports.first()?, new.dashboard_ports.first()?);
    let (was, is) = (before.number?, after.number?);
    let answers_on = old.cores().listener(after.key.trim_end_matches(".bind")).and_then(Listener::port);
    // Old pods that answer on the new port anyway are no obstacle: this update is what mends them.
    if was == is || answers_on.map(i32::from) == Some(is) {
        return None;
    }
    // Nor are pods that never started, because another listener had that port.
    let is_rival = |it: &&Listener| {
        it.enabled == Certainty::Always && !it.is_udp() && it.port().map(i32::from) == Some(was)
    };
    if old.cores().listeners().iter().filter(is_rival).count() > 1 {
        return None;
    }
    let is_forgotten = changes::forgets(old.config(), new.operator)
        || was == DEFAULT_DASHBOARD_PORT && cut_is_forgotten(new, after.key);
    let (severity, outcome) = if new.operator.is(releases::SERIES_2_2) || is_forgotten {
        (Severity::Error, "calls the running pods on the new port, and the roll-out stalls")
    } else if is == DEFAULT_DASHBOARD_PORT {
        (Severity::Warning, "moves it on the running pods, whose probes then fail")
    } else {
        (Severity::Warning, "cuts that bind out, so the change is lost and the API may be too")
    };
    let message = say!("`{}` moves the API from {} to {}; {} {}", after.key, was, is, new.operator, outcome);
    let finding = Finding::new(severity, &new.config().field, message, KEEP_THE_BIND);
    Some(finding.with_key(after.key).with_span(after.span))
}

/// With its only setting cut out, the new config is stored as an empty one, and the next pass takes it whole.
fn cut_is_forgotten(new: &Cluster, key: &str) -> bool {
    let Some(root) = new.config().root() else { return false };
    let alone =
        key.split('.').try_fold(root, |node, step| node.get(step).filter(|_| node.fields().count() == 1));
    alone.is_some() && new.operator.is(releases::FORGETS_EMPTY_CONFIG)
}

/// A bind for HTTPS is cut too, but the next pass takes it for a new one and applies it.
fn cut_bind(old: &Cluster, new: &Cluster) -> Option<Finding> {
    let has_http = |cluster: &Cluster| cluster.dashboard_ports.iter().any(|port| port.name == DASHBOARD);
    let port = new.dashboard_ports.first().filter(|_| has_http(old) && has_http(new))?;
    let (before, after) = configs(old, new)?;
    let bind = after.at(port.key)?;
    // The operator's own bind takes the place of the one that is cut.
    let is_default =
        port.number? == DEFAULT_DASHBOARD_PORT && bind.as_str().is_none_or(|it| !it.contains(':'));
    let is_lost = new.operator.is(releases::CUTS_CHANGED_DASHBOARD_BIND)
        && before.at(port.key) != Some(bind)
        && !(is_default || changes::forgets(old.config(), new.operator) || cut_is_forgotten(new, port.key));
    is_lost.then(|| {
        let message =
            say!("{} cuts a changed `{}` out of the config, so the change is lost", new.operator, port.key);
        let help = "keep the bind, or set its address with an `EMQX_*` variable";
        Finding::warning(&new.config().field, message, help).with_key(port.key).with_span(port.span)
    })
}
