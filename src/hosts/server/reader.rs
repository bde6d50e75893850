//! Reads JSON, and stops as soon as it is too large to judge.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::limits::JsonSize;
use super::refusal::Refusal;
use crate::hosts::selection::Selection;

/// The least that the allocator hands out.
const ALLOCATION_BYTES: usize = 32;
/// An array doubles as it grows, from room for four items.
const ITEM_BYTES: usize = 2 * size_of::<Value>();
const FIRST_ITEM_BYTES: usize = 4 * size_of::<Value>() + ALLOCATION_BYTES;
/// An object is a B-tree. A node has room for eleven fields, however few there are, and may stay half empty.
const NODE_BYTES: usize = 11 * size_of::<(String, Value)>() + ALLOCATION_BYTES;
const FIELDS_IN_A_NODE: usize = 6;

/// The limit holds for all the texts that one reader reads.
pub(super) struct Reader {
    pub limit: JsonSize,
    size: Cell<JsonSize>,
    substitutions: Cell<usize>,
}

impl Reader {
    pub(super) fn new(limit: JsonSize) -> Self {
        Self { limit, size: Cell::default(), substitutions: Cell::new(0) }
    }

    pub(super) fn read(&self, text: &[u8], selection: Selection) -> Result<Value, Refusal> {
        let before = self.size.get();
        if let Some(selected) = selection.read(text, self) {
            return Ok(selected);
        }
        self.check()?;
        self.size.set(before);
        // Any JSON is a `Value`, so an error of this second reading gives a position and quotes nothing.
        let mut json = serde_json::Deserializer::from_slice(text);
        let whole = self.deserialize(&mut json).and_then(|whole| json.end().map(|()| whole));
        self.check()?;
        whole.map_err(Refusal::NotJson)
    }

    /// How many of HOCON's `${` and of Kubernetes' `$(` were in the strings that it read.
    pub(super) fn substitutions(&self) -> usize {
        self.substitutions.get()
    }

    fn check(&self) -> Result<(), Refusal> {
        let (size, limit) = (self.size.get(), self.limit);
        let within = |size, limit, unit| {
            if size > limit { Err(Refusal::JsonTooLarge { limit, unit }) } else { Ok(()) }
        };
        within(size.memory_bytes, limit.memory_bytes, "bytes of memory")?;
        within(size.text_bytes, limit.text_bytes, "bytes of text")?;
        within(size.entries, limit.entries, "entries of lists and maps")
    }

    fn count<E: de::Error>(&self, memory_bytes: usize, text: &str, entries: usize) -> Result<(), E> {
        self.size.update(|size| JsonSize {
            memory_bytes: size.memory_bytes + memory_bytes + text.len().next_multiple_of(ALLOCATION_BYTES),
            text_bytes: size.text_bytes + text.len(),
            entries: size.entries + entries,
        });
        self.check().map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for &Reader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &Reader {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.count(0, text, 0)?;
        let found = text.split('$').skip(1).filter(|rest| rest.starts_with(['{', '('])).count();
        self.substitutions.update(|sum| sum + found);
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut array = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            self.count(if array.is_empty() { FIRST_ITEM_BYTES } else { ITEM_BYTES }, "", 1)?;
            array.push(item);
        }
        Ok(Value::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = fields.next_key::<String>()? {
            let node = if object.len().is_multiple_of(FIELDS_IN_A_NODE) { NODE_BYTES } else { 0 };
            // A few fields make a record, such as a variable, which is one entry of its list.
            self.count(node, &key, usize::from(object.len() >= FIELDS_IN_A_NODE))?;
            object.insert(key, fields.next_value_seed(self)?);
        }
        Ok(Value::Object(object))
    }
}
