use std::collections::BTreeMap;

use super::listener_ports;
use crate::broker::{Listener, ListenerGroup, variable_path};
use crate::hocon::{self, Origin};
use crate::operator::{Cluster, releases};
use crate::report::{Certainty, Edit, Finding, Fix, Severity, names, text};
use crate::rules::{Check, Rule};

rule! {
    /// A listener is changed in the environment, which the Service does not follow.
    ///
    /// These releases build the Service from the config alone. A listener that a variable turns off keeps its port,
    /// and one that a variable adds or moves gets none. `envFrom` and `valueFrom` cannot be seen.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.12}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - {name: EMQX_LISTENERS__WS__DEFAULT__ENABLE, value: "false"}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.12}
    /// spec:
    ///   image: emqx/emqx:5.3.2
    ///   config:
    ///     data: |
    ///       listeners.ws.default.enable = false
    /// ```
    ///
    /// ## Fix
    /// In files: the setting moves into the config, binds as well as disables, unless cores and replicants differ.
    /// Removing the variable replaces the pods.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/996>
    Rule::new("listener-env-not-in-service", Check::Cluster(check)).on(releases::PORTS_FROM_CONFIG)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let Some(service) = &cluster.listeners_service else { return };
    let pods = cluster.serving();
    if pods.env.written().next().is_none() {
        return;
    }
    let mut derived = BTreeMap::new();
    for listener in listener_ports(&service.ports).chain(listener_ports(&service.dropped)) {
        derived.insert(listener.key.to_owned(), listener.port.number);
    }
    let (reachable, can_append) = (service.reachable(pods), cluster.config.can_append());
    let is_from_env = |origin: &Origin| matches!(origin, Origin::Variable(_));
    for listener in pods.listeners().iter().filter(|listener| listener.group != ListenerGroup::Dashboard) {
        let key = listener.key();
        let (outcome, origins) = match (listener.enabled, derived.get(&key), listener.port()) {
            (Certainty::Never, Some(_), _) => {
                ("keeps a port that nothing listens on", [listener.enabled_origin; 2])
            }
            (Certainty::Always, ..) if reachable.includes(listener) => continue,
            // Port 0 is a fault of its own.
            (Certainty::Always, Some(Some(0) | None), _) => continue,
            (Certainty::Always, _, Some(_)) => {
                ("has no port for it", [listener.bind_origin, listener.enabled_origin])
            }
            _ => continue,
        };
        let Some(place) =
            origins.into_iter().find(is_from_env).and_then(|origin| cluster.place(pods, origin))
        else {
            continue;
        };
        let message = format!(
            "{} changes `{}`, but {} builds the Service from the config alone, so it {outcome}",
            place.name(&key),
            text::shown(&key),
            cluster.operator
        );
        let help = format!("set it in `{}` instead", cluster.config.field);
        findings.push(
            place
                .finding(Severity::Warning, &key, message, help)
                .with_fix(can_append.then(|| fix(cluster, listener)).flatten()),
        );
    }
}

fn fix(cluster: &Cluster, listener: &Listener) -> Option<Fix> {
    let key = listener.key();
    // The config serves both roles, and a name that is no plain word would not survive as part of a key.
    let agrees = |other: &Listener| other.enabled == listener.enabled && other.bind == listener.bind;
    let is_plain =
        listener.name.starts_with(|c: char| c.is_ascii_lowercase()) && names::is_dns_label(&listener.name);
    if !is_plain || !cluster.pods.iter().all(|pods| pods.listener(&key).is_some_and(agrees)) {
        return None;
    }
    let written = listener.node(cluster.config.root()?);
    let switch = if written.is_some_and(|node| node.get("enabled").is_some()) { "enabled" } else { "enable" };
    let mut lines = Vec::new();
    if matches!(listener.enabled_origin, Origin::Variable(_)) {
        lines.push(format!("{key}.{switch} = {}", listener.enabled == Certainty::Always));
    }
    if listener.enabled == Certainty::Always {
        let bind = listener.node(cluster.serving().config()?)?.get("bind").and_then(|bind| bind.as_str());
        lines.push(format!(
            "{key}.bind = {}",
            bind.map_or(listener.port().map(|port| port.to_string()), hocon::quote)?
        ));
    }
    let appended = lines.into_iter().map(|line| Edit::AppendLine(cluster.config.field.clone(), line));
    let settings =
        [Some("enable"), Some("enabled"), (listener.enabled == Certainty::Always).then_some("bind")];
    let is_moved = |name: &str| {
        let path = variable_path(name).unwrap_or_default().join(".");
        settings.into_iter().flatten().any(|setting| path == format!("{key}.{setting}"))
    };
    let entries = cluster.pods.iter().flat_map(|pods| pods.template.list("env"));
    let moved = entries.filter(|entry| entry.json["name"].as_str().is_some_and(is_moved));
    let edits = appended.chain(moved.map(|entry| Edit::Remove(entry.field))).collect();
    Some(Fix::for_files(format!("moved `{key}` into the config"), edits))
}
