use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::report::Field;

/// How a resource reached the policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// From the API server: pruned, defaulted, and with nothing left to substitute.
    Admission,
    /// From a file, where a `${VAR}` in a field stands for a value that Flux will fill in.
    File,
    /// The same, and inside the config text too.
    FluxFile,
}

/// A place in a resource, and what is there. Reading a place that does not exist gives an unset part.
#[derive(Debug, Clone)]
pub(crate) struct Part<'a> {
    pub json: &'a Value,
    pub field: Field,
    pub reading: Reading,
}

pub(crate) fn has_flux_variable(text: &str) -> bool {
    text.split_once("${").is_some_and(|(_, rest)| rest.contains('}'))
}

impl<'a> Part<'a> {
    pub(crate) fn root(json: &'a Value, reading: Reading) -> Self {
        Self { json, field: Field::default(), reading }
    }

    fn child(&self, json: &'a Value, field: Field) -> Self {
        Self { json, field, reading: self.reading }
    }

    pub(crate) fn get(&self, key: &'static str) -> Self {
        self.child(&self.json[key], self.field.key(key))
    }

    /// The part at a path of plain keys, such as `resources.requests.storage`.
    pub(crate) fn at(&self, dotted: &'static str) -> Self {
        dotted.split('.').fold(self.clone(), |part, key| part.get(key))
    }

    /// The API server treats a null as absent, and so does this.
    pub(crate) fn is_set(&self) -> bool {
        !self.json.is_null()
    }

    /// Whether a field is set, without the cost of making its path.
    pub(crate) fn has(&self, key: &str) -> bool {
        !self.json[key].is_null()
    }

    /// Whether it holds nothing but empty objects, lists and strings, which Go reads as the zero value.
    pub(crate) fn is_empty(&self) -> bool {
        is_empty(self.json)
    }

    /// Whether Flux is yet to fill in this value, or one inside it.
    pub(crate) fn is_unknown(&self) -> bool {
        self.reading != Reading::Admission && holds_flux_variable(self.json)
    }

    pub(crate) fn text(&self) -> Option<&'a str> {
        self.json.as_str().filter(|_| !self.is_unknown())
    }

    pub(crate) fn integer(&self) -> Option<i64> {
        self.json.as_i64()
    }

    /// The part as a Kubernetes type, if it is one throughout.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(self.json).ok().filter(|_| !self.is_unknown())
    }

    /// The items of a list; none for any other value.
    pub(crate) fn items(&self) -> Vec<Self> {
        let items = self.json.as_array().into_iter().flatten().enumerate();
        // The operator's own write leaves an empty name out.
        let name_of = |item: &Value| {
            ["mountPath", "name", "key"]
                .iter()
                .find_map(|key| item[key].as_str().filter(|name| !name.is_empty()))
                .map(str::to_owned)
        };
        items.map(|(index, item)| self.child(item, self.field.item(index, name_of(item)))).collect()
    }

    /// The entries of a map such as `labels`; none for any other value.
    pub(crate) fn entries(&self) -> Vec<(&'a str, Self)> {
        let entries = self.json.as_object().into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), self.child(value, self.field.key(key.clone())))).collect()
    }
}

fn is_empty(json: &Value) -> bool {
    match json {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_empty),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

fn holds_flux_variable(json: &Value) -> bool {
    match json {
        Value::String(text) => has_flux_variable(text),
        Value::Array(items) => items.iter().any(holds_flux_variable),
        Value::Object(fields) => fields.values().any(holds_flux_variable),
        _ => false,
    }
}
