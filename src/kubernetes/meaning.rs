//! Comparing two revisions of a field. The operator's own write adds empty objects, drops zeros and respells
//! quantities, and none of that is a change.

use serde_json::Value;

use super::{Part, Quantity, Reading};

pub(crate) fn same_meaning(a: &Value, b: &Value) -> bool {
    same(a, b, false, Reading::Admission)
}

/// The same, where a value that is left to Flux may be anything. The values beside it still count.
pub(crate) fn may_be_the_same(a: &Part, b: &Part) -> bool {
    same(a.json, b.json, false, b.reading)
}

/// The same, passing over some keys of two objects.
pub(crate) fn same_meaning_but(a: &Value, b: &Value, ignored: &[&str]) -> bool {
    keys_of(a, b)
        .filter(|key| !ignored.contains(key))
        .all(|key| same(&a[key], &b[key], key == "resources", Reading::Admission))
}

fn keys_of<'v>(a: &'v Value, b: &'v Value) -> impl Iterator<Item = &'v str> {
    let keys =
        |value: &'v Value| value.as_object().into_iter().flat_map(|object| object.keys()).map(String::as_str);
    keys(a).chain(keys(b).filter(move |key| a.get(key).is_none()))
}

fn same(a: &Value, b: &Value, holds_quantities: bool, reading: Reading) -> bool {
    let is_unknown = |value: &Value| value.as_str().is_some_and(|text| reading.is_left_to_flux(text));
    match (a, b) {
        _ if is_unknown(a) || is_unknown(b) => true,
        (Value::Object(_), Value::Object(_) | Value::Null) | (Value::Null, Value::Object(_)) => keys_of(a, b)
            .all(|key| {
                same(&a[key], &b[key], holds_quantities || matches!(key, "resources" | "sizeLimit"), reading)
            }),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b, holds_quantities, reading))
        }
        (Value::Null, other) | (other, Value::Null) => {
            other.is_null()
                || other == false
                || other == 0
                || other == ""
                || other.as_array().is_some_and(Vec::is_empty)
        }
        _ => {
            a == b
                || holds_quantities
                    && Quantity::amount(a).is_some_and(|amount| Quantity::amount(b) == Some(amount))
        }
    }
}
