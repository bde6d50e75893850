//! The defaults that differ between two builds, for what a config uses and does not set.

use serde::Serialize;
use serde_json::Value as Json;

use super::check::members_for;
use super::schema::{Fields, KeyForm, ROOTS, Type, TypeId};
use super::{Boot, Builds, ListenerGroup};
use crate::hocon::{Node, Origin};
use crate::report::{Certainty, Shown};

#[derive(Debug, Serialize)]
pub(crate) struct DefaultChange {
    pub key: Shown,
    pub from: Shown,
    pub to: Shown,
}

/// The roots that every broker uses.
const CORE_ROOTS: [&str; 7] =
    ["authorization", "broker", "cluster", "conn_congestion", "mqtt", "node", "retainer"];
/// Below these, only what is written is in use.
const CHOICES: [&str; 5] =
    ["gateway", "dashboard.listeners", "dashboard.sso", "durable_storage", "listeners"];
/// These are in use only if they are written, wherever they stand.
const EXTRAS: [&str; 4] = ["limiter", "batch_deliver_limiter", "etcd", "k8s"];

/// `old` and `new` are single builds, and `boot` is under the first.
pub(crate) fn changed_defaults(boot: &Boot, old: Builds, new: Builds) -> Vec<DefaultChange> {
    let mut comparison = Comparison { path: Vec::new(), changes: Vec::new() };
    let side = |build| Side { of: ROOTS, build, default: Json::Null };
    comparison.value(&side(old), &side(new), Some(&in_use(boot)));
    comparison.changes
}

/// No table has 6.3, so these come from its release notes.
pub(crate) fn defaults_changed_in_6_3(boot: &Boot) -> Vec<DefaultChange> {
    let config = &boot.config;
    let mut changes = Vec::new();
    let mut add = |key: &str, from: &'static str, to: &'static str| {
        let change = DefaultChange { key: Shown::name(key), from: from.into(), to: to.into() };
        changes.extend(config.at(key).is_none().then_some(change));
    };
    add("mqtt.strict_mode", "false", "true");
    add("prometheus.enable_basic_auth", "false", "true");
    add("node.max_ports", "1048576", "auto");
    for listener in boot.listeners.iter().filter(|it| it.enabled != Certainty::Never) {
        let key = listener.key();
        match listener.transport.as_str() {
            "tcp" if listener.group == ListenerGroup::Mqtt => {
                add(&format!("{key}.tcp_backend"), "gen_tcp", "socket")
            }
            "ws" | "wss" => {
                add(&format!("{key}.websocket.proxy_address_header"), "x-forwarded-for", "\"\"");
                add(&format!("{key}.websocket.proxy_port_header"), "x-forwarded-port", "\"\"");
            }
            _ => {}
        }
    }
    if config.get("multi_tenancy").or(config.at("mqtt.client_attrs_init")).is_some() {
        add("multi_tenancy.deny_namespaces", "[]", "[global, undefined, \"null\", none]");
    }
    if config.at("dashboard.sso.saml").is_some() {
        add("dashboard.sso.saml.idp_signs_envelopes", "false", "true");
        add("dashboard.sso.saml.idp_signs_assertions", "false", "true");
    }
    changes
}

/// The config, with an empty block for each feature that runs without one.
fn in_use(boot: &Boot) -> Node {
    let listeners =
        boot.listeners.iter().filter(|it| it.group == ListenerGroup::Mqtt && it.enabled != Certainty::Never);
    let mut paths: Vec<String> = listeners.map(|it| it.key()).chain(CORE_ROOTS.map(String::from)).collect();
    paths.extend(boot.authentication_chains().next().map(|_| "authentication_settings".into()));
    let mut config = boot.config.clone();
    for path in paths.iter().filter(|path| boot.config.at(path).is_none()) {
        let block =
            path.rsplit('.').fold(serde_json::json!({}), |inner, key| serde_json::json!({key: inner}));
        // Only an index can fail to merge, and these are names.
        let _ = config.merge(Node::from_json(&block));
    }
    config
}

/// A setting as one build has it.
struct Side {
    of: TypeId,
    build: Builds,
    /// Null if it has none, or the tables do not hold it.
    default: Json,
}

impl Side {
    /// For a union, that of the member which the value, or else the default, picks.
    fn shape(&self, node: Option<&Node>) -> Type {
        let (mut shape, default) = (self.of.shape(), Node::from_json(&self.default));
        while let Type::Union(members, tags) = shape {
            let picked = members_for(members, tags, node.unwrap_or(&default), self.build).unwrap_or_default();
            shape = picked.first().map_or(Type::Any, |member| member.shape());
        }
        shape
    }

    fn element(&self, of: TypeId) -> Self {
        Self { of, build: self.build, default: Json::Null }
    }

    /// The default of a block counts only while the block is not written.
    fn field(&self, fields: Fields, name: &str, is_written: bool) -> Option<Self> {
        let form =
            fields.named(name, self.build).find(|form| !matches!(form.of.shape(), Type::Deprecated))?;
        let inherited = self.default.get(name).filter(|_| !is_written).cloned();
        let own = || serde_json::from_str(form.default(self.build)?).ok();
        Some(Self { of: form.of, build: self.build, default: inherited.or_else(own).unwrap_or_default() })
    }

    /// The default, if that is a single value.
    fn word(&self) -> Option<String> {
        match &self.default {
            Json::String(text) if !text.is_empty() => Some(text.clone()),
            Json::Null | Json::Object(_) | Json::Array(_) => None,
            other => Some(other.to_string()),
        }
    }
}

struct Comparison {
    path: Vec<String>,
    changes: Vec<DefaultChange>,
}

impl Comparison {
    fn value(&mut self, old: &Side, new: &Side, node: Option<&Node>) {
        if let (None, Some(from), Some(to)) = (node, old.word(), new.word()) {
            let (key, is_changed) = (Shown::name(&self.path.join(".")), from != to);
            let change = DefaultChange { key, from: Shown::name(&from), to: Shown::name(&to) };
            return self.changes.extend(is_changed.then_some(change));
        }
        match (old.shape(node), new.shape(node)) {
            (Type::Struct(was), Type::Struct(is)) => self.block((old, was), (new, is), node),
            (Type::Map(was), Type::Map(is)) | (Type::Array(was), Type::Array(is)) => {
                for (step, child) in node.into_iter().flat_map(Node::children) {
                    self.below(&step.to_string(), &old.element(was), &new.element(is), Some(child));
                }
            }
            _ => {}
        }
    }

    fn block(&mut self, (old, was): (&Side, Fields), (new, is): (&Side, Fields), node: Option<&Node>) {
        let is_written =
            node.is_some_and(|node| node.origin != Origin::Json || node.fields().next().is_some());
        let sides = |name| old.field(was, name, is_written).zip(new.field(is, name, is_written));
        let is_off = match node.and_then(|node| node.get("enable")) {
            Some(switch) => switch.as_bool() == Some(false),
            None => sides("enable").is_some_and(|(old, new)| old.default == false && new.default == false),
        };
        let path = self.path.join(".");
        // What a zone does not set, it takes from the global settings.
        if is_off || path.starts_with("zones") {
            return;
        }
        let is_main = |form: &&KeyForm| form.spellings().next() == Some(form.name());
        for name in was.within(old.build).filter(is_main).map(KeyForm::name) {
            let child = node.and_then(|node| node.get(name));
            let is_in_use = !path.is_empty() && !CHOICES.contains(&path.as_str()) && !EXTRAS.contains(&name);
            if let Some((old, new)) = sides(name).filter(|_| child.is_some() || is_in_use) {
                self.below(name, &old, &new, child);
            }
        }
    }

    fn below(&mut self, step: &str, old: &Side, new: &Side, node: Option<&Node>) {
        self.path.push(step.into());
        self.value(old, new, node);
        self.path.pop();
    }
}
