use serde_json::Value;

use super::flux::{self, Reading};
use crate::report::Field;

/// A place in a resource, and what is there. Reading a place that does not exist gives an unset part.
#[derive(Debug, Clone)]
pub(crate) struct Part<'a> {
    pub json: &'a Value,
    pub field: Field,
    pub reading: Reading,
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
        self.reading.count_unknown(self.json) > 0
    }

    pub(crate) fn text(&self) -> Option<&'a str> {
        self.json.as_str().filter(|_| !self.is_unknown())
    }

    pub(crate) fn integer(&self) -> Option<i64> {
        self.json.as_i64()
    }

    /// The same place, as one whose text the broker gets.
    pub(super) fn for_broker(self) -> Self {
        Self { reading: self.reading.for_broker_value(), ..self }
    }

    /// The `value` of an entry of `env`.
    pub(crate) fn variable_value(&self) -> Self {
        let value = self.get("value");
        if flux::is_for_broker(self.json) { value.for_broker() } else { value }
    }

    /// The items of a list; none for any other value.
    pub(crate) fn items(&self) -> Vec<Self> {
        let items = self.json.as_array().into_iter().flatten().enumerate();

        items.map(|(index, item)| self.child(item, self.field.item(index, item))).collect()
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
