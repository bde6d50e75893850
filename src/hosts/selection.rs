//! Reads only the parts of a payload that rules read.
//!
//! Most of a real request is `managedFields`, `status` and copies of the manifest in annotations. Skipping
//! them allocates nothing.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value};

use crate::rules::Rule;

#[derive(Clone, Copy)]
pub(super) enum Selection {
    Whole,
    Fields(&'static [(&'static str, Selection)]),
    FieldsStartingWith(&'static str),
    #[cfg(feature = "kubewarden")]
    FieldsBut(&'static str),
}

use Selection::{Fields, FieldsStartingWith, Whole};

/// What Kubewarden passes to the module, and what a key for the Gatekeeper provider holds.
pub(super) const REQUEST_AND_SETTINGS: Selection = Fields(&[("request", REQUEST), ("settings", Whole)]);
pub(super) const REQUEST: Selection = Fields(&[
    ("uid", Whole),
    ("operation", Whole),
    ("kind", Fields(&[("group", Whole)])),
    ("resource", Whole),
    ("subResource", Whole),
    ("namespace", Whole),
    ("object", OBJECT),
    ("oldObject", OBJECT),
]);
/// What a defaulted `spec` is put back into.
#[cfg(feature = "kubewarden")]
pub(super) const OBJECT_BUT_SPEC: Selection =
    Fields(&[("request", Fields(&[("object", Selection::FieldsBut("spec"))]))]);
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

impl Selection {
    /// `whole` reads each part that is kept. `None` if it fails, or if the payload has an unusual shape.
    pub(super) fn read<'de>(
        self,
        payload: &'de [u8],
        whole: impl DeserializeSeed<'de, Value = Value> + Copy,
    ) -> Option<Value> {
        let mut json = serde_json::Deserializer::from_slice(payload);
        let selected = Selector { selection: self, whole }.deserialize(&mut json).ok()?;
        json.end().ok().map(|()| selected)
    }

    fn within(self, key: &str) -> Option<Self> {
        match self {
            Whole => Some(Whole),
            Fields(fields) => fields.iter().find(|(name, _)| *name == key).map(|&(_, selection)| selection),
            FieldsStartingWith(prefix) => key.starts_with(prefix).then_some(Whole),
            #[cfg(feature = "kubewarden")]
            Self::FieldsBut(name) => (key != name).then_some(Whole),
        }
    }
}

struct Selector<W> {
    selection: Selection,
    whole: W,
}

impl<'de, W: DeserializeSeed<'de, Value = Value> + Copy> DeserializeSeed<'de> for Selector<W> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        match self.selection {
            Whole => self.whole.deserialize(json),
            _ => json.deserialize_option(self),
        }
    }
}

impl<'de, W: DeserializeSeed<'de, Value = Value> + Copy> Visitor<'de> for Selector<W> {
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
            if let Some(selection) = self.selection.within(&key) {
                kept.insert(key, entries.next_value_seed(Self { selection, ..self })?);
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(Value::Object(kept))
    }
}
