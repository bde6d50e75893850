//! The variables that a container starts with.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Container, Part, Text, may_be_the_same};
use crate::report::Field;

/// An entry of `env`.
#[derive(Clone)]
pub(crate) struct EnvEntry<'a>(pub(super) Part<'a>);

impl<'a> EnvEntry<'a> {
    pub(crate) fn field(&self) -> &Field {
        &self.0.field
    }

    pub(crate) fn name(&self) -> Option<&'a str> {
        self.0.json["name"].as_str()
    }

    pub(crate) fn value(&self) -> Text<'a> {
        self.0.get("value").into()
    }

    /// Whether the value is a field of the pod, such as `status.podIP`.
    pub(crate) fn is_field_of_pod(&self, path: &str) -> bool {
        self.0.json["valueFrom"]["fieldRef"]["fieldPath"] == path
    }

    /// The Secret that the value comes from.
    pub(crate) fn secret_name(&self) -> Text<'a> {
        self.0.at("valueFrom.secretKeyRef.name").into()
    }

    /// Whether both take their value from the same place, or neither takes it from anywhere.
    pub(crate) fn has_source_of(&self, other: &Self) -> bool {
        may_be_the_same(&self.0.get("valueFrom"), &other.0.get("valueFrom"))
    }
}

/// A variable that whatever makes the pod puts before the written ones, with its value if the manifest shows that.
pub(crate) type Supply<'a> = (&'static str, Option<Cow<'a, str>>);

pub(crate) struct Variable<'a> {
    pub name: &'a str,
    /// With `$(NAME)` expanded. `None` if the manifest does not show it.
    pub value: Option<Cow<'a, str>>,
    /// `None` if it is only supplied.
    pub entry: Option<EnvEntry<'a>>,
}

pub(crate) struct Environment<'a> {
    /// One for each name.
    pub variables: Vec<Variable<'a>>,
    /// `envFrom` may add any variable, though it overrides none. So may an entry whose name is left to Flux.
    pub may_have_more: bool,
    supplied: Vec<Supply<'a>>,
    container: &'a Value,
    /// The words in the container's texts that could be a variable's name, once they are asked for.
    names_in_use: OnceCell<BTreeSet<String>>,
}

/// Beyond this much expanded text values count as unknown, since each `$(A)$(A)` can double the last.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

impl<'a> Environment<'a> {
    /// `known_value` gives an entry's `value`, unless something is yet to fill it in.
    pub(crate) fn new(
        container: &Container<'a>,
        supplied: Vec<Supply<'a>>,
        known_value: impl Fn(&EnvEntry<'a>) -> Option<&'a str>,
    ) -> Self {
        let has_unknown_name =
            |entry: &EnvEntry| entry.name().is_some_and(|name| entry.0.reading.is_left_to_flux(name));
        let has_sources =
            container.part.json["envFrom"].as_array().is_some_and(|sources| !sources.is_empty());
        let mut variables = Vec::with_capacity(supplied.len() + container.variables.len());
        variables.extend(supplied.iter().map(|(name, value)| Variable {
            name,
            value: value.clone(),
            entry: None,
        }));
        let mut env = Self {
            variables,
            may_have_more: has_sources || container.variables.iter().any(has_unknown_name),
            supplied,
            container: container.part.json,
            names_in_use: OnceCell::new(),
        };
        let (mut positions, mut budget) = (BTreeMap::new(), MAX_EXPANDED_BYTES);
        for entry in container.variables.iter().filter(|entry| !has_unknown_name(entry)) {
            // `NAME=value`, as Compose has it, is no variable: the API server refuses it.
            let Some(name) = entry.name().filter(|name| !name.contains('=')) else { continue };
            let literal = if entry.0.has("value") { known_value(entry) } else { Some("") };
            let value = literal
                .filter(|_| !entry.0.has("valueFrom"))
                .and_then(|text| env.expand(text, &positions, &mut budget));
            let variable = Variable { name, value, entry: Some(entry.clone()) };
            match env.position(name, &positions) {
                Some(position) => env.variables[position] = variable,
                None => {
                    positions.insert(name, env.variables.len());
                    env.variables.push(variable);
                }
            }
        }
        env
    }

    /// `written` holds the positions of those that are not supplied.
    fn position(&self, name: &str, written: &BTreeMap<&str, usize>) -> Option<usize> {
        self.supplied.iter().position(|(own, _)| *own == name).or_else(|| written.get(name).copied())
    }

    /// The variables that the manifest sets, each with its entry.
    pub(crate) fn written(&self) -> impl Iterator<Item = (&Variable<'a>, &EnvEntry<'a>)> {
        self.variables.iter().filter_map(|variable| Some((variable, variable.entry.as_ref()?)))
    }

    /// What is supplied under a name, whether or not the manifest sets it again.
    pub(crate) fn supplied(&self, name: &str) -> Option<Option<&str>> {
        self.supplied.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_deref())
    }

    /// Whether another variable, an argument, a probe or the like names a variable: as `$(NAME)`, or in a script.
    pub(crate) fn is_used_by_others(&self, name: &str) -> bool {
        let gather = || {
            let mut names = BTreeSet::new();
            gather_names(self.container, &mut names);
            names
        };
        self.names_in_use.get_or_init(gather).contains(name)
    }

    /// Kubernetes replaces `$(NAME)` by an earlier variable and `$$` by `$`, and leaves other references as they are.
    fn expand(
        &self,
        text: &'a str,
        positions: &BTreeMap<&str, usize>,
        budget: &mut usize,
    ) -> Option<Cow<'a, str>> {
        if !text.contains('$') {
            return Some(text.into());
        }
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
            match self.position(name, positions) {
                Some(position) => {
                    let value = self.variables[position].value.as_deref()?;
                    *budget = budget.checked_sub(value.len())?;
                    expanded.push_str(value);
                }
                None if self.may_have_more || is_service_link(name) => return None,
                None => expanded.extend(["$(", name, ")"]),
            }
            rest = after;
        }
        Some((expanded + rest).into())
    }
}

fn gather_names(json: &Value, names: &mut BTreeSet<String>) {
    match json {
        Value::String(text) => {
            // A shell ends a name at `-` and `.`, and Kubernetes does not.
            for marks in ["_", "_-."] {
                let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !marks.contains(c));
                names.extend(words.filter(|word| word.contains('_')).map(String::from));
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
