//! The environment of the broker's container: the operator's variables, then the template's.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Operator, releases};
use crate::broker::Variable;
use crate::resource::{Emqx, Part, Role, Template};

pub(crate) struct Environment<'a> {
    /// One for each name, with `$(NAME)` expanded. [`Origin::Variable`](crate::hocon::Origin) counts in this list.
    pub variables: Vec<Variable>,
    /// For each variable, the entry of the template's `env` that sets it; `None` if the operator does.
    pub entries: Vec<Option<Part<'a>>>,
    /// What the operator sets, whether or not the template sets it again.
    pub injected: Vec<Variable>,
    /// `envFrom` may add any variable, though it overrides none. So may an entry whose name is left to Flux.
    pub has_env_from: bool,
    spec: &'a Value,
    /// The `EMQX_*` names in the template's texts, once they are asked for.
    names_in_use: OnceCell<BTreeSet<String>>,
}

/// Beyond this much expanded text values count as unknown, since each `$(A)$(A)` can double the last.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

impl<'a> Environment<'a> {
    pub(super) fn new(template: &Template<'a>, injected: Vec<Variable>) -> Self {
        let written = template.list("env");
        let has_env_from = !template.list("envFrom").is_empty()
            || written.iter().any(|entry| {
                entry.json["name"].as_str().is_some_and(|name| entry.reading.is_left_to_flux(name))
            });
        let mut env = Self {
            variables: injected.clone(),
            entries: vec![None; injected.len()],
            injected,
            has_env_from,
            spec: template.spec.json,
            names_in_use: OnceCell::new(),
        };
        if written.is_empty() {
            return env;
        }
        let mut positions = BTreeMap::new();
        for (position, variable) in env.variables.iter().enumerate() {
            positions.insert(Box::from(variable.name.as_str()), position);
        }
        let mut budget = MAX_EXPANDED_BYTES;
        for entry in written {
            // `NAME=value`, as Compose has it, is no variable: the API server refuses it.
            let Some(name) = entry.json["name"]
                .as_str()
                .filter(|name| !name.contains('=') && !entry.get("name").is_unknown())
            else {
                continue;
            };
            let literal = if entry.has("value") { entry.variable_value().text() } else { Some("") };
            let value = literal
                .filter(|_| !entry.has("valueFrom"))
                .and_then(|text| env.expand(text, &positions, &mut budget));
            let position = *positions.entry(name.into()).or_insert(env.variables.len());
            if position == env.variables.len() {
                env.variables.push(Variable { name: name.to_owned(), value });
                env.entries.push(Some(entry));
            } else {
                env.variables[position].value = value;
                env.entries[position] = Some(entry);
            }
        }
        env
    }

    /// The variables that the template sets, each with its entry.
    pub(crate) fn written(&self) -> impl Iterator<Item = (&Variable, &Part<'a>)> {
        self.variables
            .iter()
            .zip(&self.entries)
            .filter_map(|(variable, entry)| Some((variable, entry.as_ref()?)))
    }

    /// Whether another variable, an argument, a probe or the like names an `EMQX_*` variable: as `$(NAME)`, or in a script.
    pub(crate) fn is_used_by_others(&self, name: &str) -> bool {
        let gather = || {
            let mut names = BTreeSet::new();
            gather_names(self.spec, &mut names);
            names
        };
        self.names_in_use.get_or_init(gather).contains(name)
    }

    /// Kubernetes replaces `$(NAME)` by an earlier variable and `$$` by `$`, and leaves other references as they are.
    fn expand(
        &self,
        text: &str,
        positions: &BTreeMap<Box<str>, usize>,
        budget: &mut usize,
    ) -> Option<String> {
        let (mut expanded, mut rest) = (String::new(), text);
        let has_close = text.rfind(')');
        while let Some((plain, after)) = rest.split_once('$') {
            expanded.push_str(plain);
            let closes_later = has_close.is_some_and(|at| at >= text.len() - after.len());
            let reference =
                after.strip_prefix('(').filter(|_| closes_later).and_then(|inner| inner.split_once(')'));
            let Some((name, after)) = reference else {
                expanded.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            match positions.get(name) {
                Some(&position) => {
                    let value = self.variables[position].value.as_deref()?;
                    *budget = budget.checked_sub(value.len())?;
                    expanded.push_str(value);
                }
                None if self.has_env_from || is_service_link(name) => return None,
                None => expanded.extend(["$(", name, ")"]),
            }
            rest = after;
        }
        Some(expanded + rest)
    }
}

fn gather_names(json: &Value, names: &mut BTreeSet<String>) {
    match json {
        Value::String(text) => {
            // A shell ends a name at `-` and `.`, and Kubernetes does not.
            for marks in ["_", "_-."] {
                let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !marks.contains(c));
                names.extend(words.filter(|word| word.starts_with("EMQX_")).map(String::from));
            }
        }
        Value::Array(items) => items.iter().for_each(|item| gather_names(item, names)),
        Value::Object(fields) => {
            let uses = fields.iter().filter(|(key, _)| !matches!(key.as_str(), "name" | "valueFrom"));
            uses.for_each(|(_, value)| gather_names(value, names));
        }
        _ => {}
    }
}

/// The kubelet adds variables for the Services in the namespace, such as `REDIS_SERVICE_HOST`.
fn is_service_link(name: &str) -> bool {
    name.ends_with("_SERVICE_HOST") || name.contains("_PORT")
}

/// The variables that the operator sets, but for the dashboard's.
pub(super) fn injected(emqx: &Emqx, role: Role, operator: Operator) -> Vec<Variable> {
    let mut variables = Vec::with_capacity(12);
    let mut set =
        |name: &str, value: Option<String>| variables.push(Variable { name: name.to_owned(), value });
    if role == Role::Core {
        set("POD_NAME", None);
    }
    set("EMQX_HOST", None);
    // The image's start script makes this one from `EMQX_HOST`.
    set("EMQX_NODE__NAME", None);
    set("EMQX_NODE__COOKIE", None);
    if operator.is(releases::BEFORE_2_2) {
        set("POD_NAMESPACE", None);
        set("EMQX_DASHBOARD__BOOTSTRAP_USERS_FILE", Some("/opt/emqx/data/bootstrap_user".into()));
        set("EMQX_NODE__DB_ROLE", Some(role.to_string()));
        return variables;
    }
    let headless_name = || {
        let (name, namespace) = (emqx.name()?, emqx.metadata.get("namespace").text()?);
        Some(format!("{name}-headless.{namespace}.svc.{}", emqx.cluster_domain()?))
    };
    set("EMQX_NODE__ROLE", Some(role.to_string()));
    set("EMQX_NODE__DATA_DIR", Some("data".into()));
    set("EMQX_CLUSTER__DISCOVERY_STRATEGY", Some("dns".into()));
    set("EMQX_CLUSTER__DNS__RECORD_TYPE", Some("srv".into()));
    set("EMQX_CLUSTER__DNS__NAME", headless_name());
    set("EMQX_API_KEY__BOOTSTRAP_FILE", Some("\"/opt/emqx/data/bootstrap_api_key\"".into()));
    variables
}
