//! Reads only the parts of a payload that rules read.
//!
//! Most of a real request is `managedFields`, `status` and copies of the manifest in annotations. Skipping
//! them allocates nothing.

use std::fmt;

use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::rules::Rule;

#[derive(Clone, Copy)]
enum Selection {
    Whole,
    Fields(&'static [(&'static str, Selection)]),
    FieldsStartingWith(&'static str),
}

use Selection::{Fields, FieldsStartingWith, Whole};

const PAYLOAD: Selection = Fields(&[("request", REQUEST), ("settings", Whole)]);
const REQUEST: Selection = Fields(&[
    ("operation", Whole),
    ("kind", Whole),
    ("subResource", Whole),
    ("object", OBJECT),
    ("oldObject", OBJECT),
]);
const OBJECT: Selection =
    Fields(&[("apiVersion", Whole), ("kind", Whole), ("metadata", METADATA), ("spec", Whole)]);
const METADATA: Selection = Fields(&[
    ("name", Whole),
    ("generateName", Whole),
    ("namespace", Whole),
    ("labels", Whole),
    ("deletionTimestamp", Whole),
    ("annotations", FieldsStartingWith(Rule::IGNORE_PREFIX)),
]);

/// `None` if the payload has an unusual shape, and has to be read whole.
pub(super) fn what_rules_read(payload: &[u8]) -> Option<Value> {
    let mut json = serde_json::Deserializer::from_slice(payload);
    let selected = PAYLOAD.deserialize(&mut json).ok()?;
    json.end().ok().map(|()| selected)
}

impl Selection {
    fn within(self, key: &str) -> Option<Self> {
        match self {
            Whole => Some(Whole),
            Fields(fields) => fields.iter().find(|(name, _)| *name == key).map(|&(_, selection)| selection),
            FieldsStartingWith(prefix) => key.starts_with(prefix).then_some(Whole),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Selection {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        match self {
            Whole => Value::deserialize(json),
            Fields(_) | FieldsStartingWith(_) => json.deserialize_option(self),
        }
    }
}

impl<'de> Visitor<'de> for Selection {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    /// The API server sends `"oldObject": null` with every creation.
    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_map(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut kept = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(selection) = self.within(&key) {
                kept.insert(key, entries.next_value_seed(selection)?);
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(Value::Object(kept))
    }
}
