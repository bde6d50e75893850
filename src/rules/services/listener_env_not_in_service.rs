use std::cell::LazyCell;
use std::collections::BTreeMap;

use crate::broker::{Listener, ListenerGroup, variable_path};
use crate::deployment::Cluster;
use crate::hocon::{self, Origin};
use crate::kubernetes::{EnvEntry, names};
use crate::operator::releases;
use crate::report::{Certainty, Edit, Finding, Fix, Severity, Shown, say};
use crate::resource::ServiceKind;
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
    /// Removing the variable replaces the pods. A variable stays if anything else in its template names it, and one whose
    /// value is made from another is left alone.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/996>
    Rule::new("listener-env-not-in-service", Check::Cluster(check)).on(releases::PORTS_FROM_CONFIG)
}

/// Each is compared with every listener. `fix` judges again after each round, and so comes to the rest.
const MOST_FIXES: usize = 16;

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let Some(route) = cluster.deployment.route(ServiceKind::Listeners) else { return };
    let (pods, ports) = (route.pods, &cluster.listener_ports);
    if pods.env.written().next().is_none() {
        return;
    }
    let mut derived = BTreeMap::new();
    derived.extend(ports.kept.iter().chain(&ports.dropped).map(|port| (port.key.as_str(), port.number)));
    let (reaches, can_append) = (route.reach(), LazyCell::new(|| cluster.delivery.can_append()));
    let variables = LazyCell::new(|| Variables::of(cluster));
    let mut fixes = 0..MOST_FIXES;
    let is_from_env = |origin: &Origin| matches!(origin, Origin::Variable(_));
    for listener in pods.listeners().iter().filter(|listener| listener.group != ListenerGroup::Dashboard) {
        let key = listener.key();
        let (outcome, origins) = match (listener.enabled, derived.get(key.as_str()), listener.port()) {
            (Certainty::Never, Some(_), _) => {
                ("keeps a port that nothing listens on", [listener.enabled_origin; 2])
            }
            (Certainty::Always, ..) if reaches(listener) => continue,
            // Port 0 is a fault of its own.
            (Certainty::Always, Some(Some(0) | None), _) => continue,
            (Certainty::Always, _, Some(_)) => {
                ("has no port for it", [listener.bind_origin, listener.enabled_origin])
            }
            _ => continue,
        };
        let Some(place) = origins.into_iter().find(is_from_env).and_then(|origin| pods.node.place(origin))
        else {
            continue;
        };
        let message = say!(
            "{} changes `{}`, but {} builds the Service from the config alone, so it {}",
            place.name(&key),
            Shown::name(&key),
            cluster.operator,
            outcome
        );
        let help = say!("set it in `{}` instead", cluster.config().field);
        findings.push(
            place.finding(Severity::Warning, &key, message, help).with_fix(
                fixes.next().filter(|_| *can_append).and_then(|_| fix(cluster, listener, &variables)),
            ),
        );
    }
}

/// The entries of both templates by the setting that they set, each with whether it has to stay.
struct Variables<'a>(BTreeMap<String, Vec<(EnvEntry<'a>, bool)>>);

impl<'a> Variables<'a> {
    fn of(cluster: &Cluster<'a>) -> Self {
        let mut by_setting = BTreeMap::<_, Vec<_>>::new();
        for pods in &cluster.deployment.pods {
            for entry in &pods.pod.main.variables {
                let name = entry.name().unwrap_or_default();
                let setting = variable_path(name).unwrap_or_default().join(".");
                by_setting
                    .entry(setting)
                    .or_default()
                    .push((entry.clone(), pods.env.is_used_by_others(name)));
            }
        }
        Self(by_setting)
    }
}

fn fix(cluster: &Cluster, listener: &Listener, variables: &Variables) -> Option<Fix> {
    let key = listener.key();
    // The config serves both roles, and a name that is no plain word would not survive as part of a key.
    let agrees = |other: &Listener| other.enabled == listener.enabled && other.bind == listener.bind;
    let is_plain =
        listener.name.starts_with(|c: char| c.is_ascii_lowercase()) && names::is_dns_label(&listener.name);
    if !is_plain || !cluster.deployment.pods.iter().all(|pods| pods.listener(&key).is_some_and(agrees)) {
        return None;
    }
    let written = listener.node(cluster.config().root()?);
    let switch = if written.is_some_and(|node| node.get("enabled").is_some()) { "enabled" } else { "enable" };
    let mut lines = Vec::new();
    if matches!(listener.enabled_origin, Origin::Variable(_)) {
        lines.push(format!("{key}.{switch} = {}", listener.enabled == Certainty::Always));
    }
    if listener.enabled == Certainty::Always {
        let bind =
            listener.node(cluster.deployment.serving().config()?)?.get("bind").and_then(|bind| bind.as_str());
        lines.push(format!(
            "{key}.bind = {}",
            bind.map_or(listener.port().map(|port| port.to_string()), hocon::quote)?
        ));
    }
    let appended = lines.into_iter().map(|line| Edit::AppendLine(cluster.config().field.clone(), line));
    let settings =
        [Some("enable"), Some("enabled"), (listener.enabled == Certainty::Always).then_some("bind")];
    let entries = settings
        .into_iter()
        .flatten()
        .filter_map(|setting| variables.0.get(&format!("{key}.{setting}")))
        .flatten();
    // A copy of what a reference stands for today would go stale.
    if entries.clone().any(|(entry, _)| entry.value().as_written.is_some_and(|value| value.contains("$("))) {
        return None;
    }
    let verb = if entries.clone().any(|(_, stays)| *stays) { "copied" } else { "moved" };
    let removed = entries.filter(|(_, stays)| !stays).map(|(entry, _)| Edit::Remove(entry.field().clone()));
    let edits = appended.chain(removed).collect();
    Some(Fix::for_files(say!("{} `{}` into the config", verb, Shown::name(&key)), edits))
}
