//! Types, bounds and choices. A value is repeated only if it is a count, or nearly one of the choices.

use serde_json::Value;

use super::facts::{Property, Type};
use super::rules::Rule;
use super::served::Schema;
use crate::report::{Field, Finding, text};

pub(super) const REFUSED: &str = "so the API server refuses the resource";

pub(super) fn mistyped(
    value: &Value,
    expected: &Type,
    property: &Property,
    field: &Field,
) -> Option<Finding> {
    let (fits, wanted) = match expected {
        Type::Any => return None,
        Type::String => (value.is_string(), "a string"),
        Type::Boolean => (value.is_boolean(), "`true` or `false`"),
        Type::Int32 | Type::Int64 => (value.is_i64(), "a whole number"),
        Type::IntOrString => (value.is_i64() || value.is_string(), "a whole number or a string"),
        Type::List(_) => (value.is_array(), "a list"),
        Type::Map(_) | Type::Object(_) => (value.is_object(), "a mapping"),
    };
    if fits {
        return None;
    }
    let found = match value {
        Value::Null => "empty",
        Value::Bool(_) => "a boolean",
        Value::Number(number) if number.is_f64() => "a fraction",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "a mapping",
    };
    let help = match (expected, value) {
        (Type::String, Value::Bool(_)) => {
            "put it in quotes; without them `yes`, `no`, `on` and `off` are booleans too"
        }
        (Type::String | Type::IntOrString, Value::Number(_)) => "put it in quotes",
        (Type::String, Value::Object(_)) if matches!(property.name, "data" | "bootstrapConfig") => {
            "write the config as HOCON text, in a block that begins with `|`"
        }
        (Type::Boolean, Value::String(_)) => "write `true` or `false`, without quotes",
        (Type::Int32 | Type::Int64, Value::String(_)) => "write only digits, without quotes",
        (Type::List(_), _) => "begin each item with `- `",
        (Type::Map(_) | Type::Object(_), Value::Array(_)) => "write its fields directly, without `- `",
        (Type::Map(_) | Type::Object(_), Value::String(_)) => {
            "write `key: value` pairs, with a space after each colon"
        }
        (_, Value::Null) => "remove the empty item",
        _ if property.rules.contains(&Rule::Quantity) => "write an amount such as `500m` or `2Gi`",
        _ => "check the value and its indentation",
    };
    Some(Finding::error(field, format!("{} is {found} and must be {wanted}, {REFUSED}", named(field)), help))
}

pub(super) fn out_of_range(
    value: &Value,
    property: &Property,
    field: &Field,
    schema: &Schema,
) -> Option<Finding> {
    let (fault, help) = match value {
        Value::Number(number) => {
            let number = number.as_i64()?;
            if property.value_type == Type::Int32 && i32::try_from(number).is_err() {
                // Kubernetes 1.34 stores it all the same.
                let message = format!(
                    "{} does not fit in 32 bits, so the operator cannot read the resource",
                    named(field)
                );
                return Some(Finding::error(field, message, format!("write at most {}", i32::MAX)));
            }
            let min = property.min.filter(|&min| number < min)?;
            (format!("is {number}, below its minimum"), format!("write {min} or more"))
        }
        Value::String(word) => length_fault(word, property).or_else(|| choice_fault(word, property))?,
        _ => return None,
    };
    Some(Finding::error(field, format!("{} {fault} in {}, {REFUSED}", named(field), schema.name()), help))
}

fn length_fault(word: &str, property: &Property) -> Option<(String, String)> {
    let length = || word.chars().count();
    let too_short = property.min_length.filter(|&min| length() < min).map(|min| ("short", "least", min));
    let too_long = property.max_length.filter(|&max| length() > max).map(|max| ("long", "most", max));
    let (fault, end, bound) = too_short.or(too_long)?;
    Some((format!("is too {fault}"), format!("write at {end} {bound} characters")))
}

fn choice_fault(word: &str, property: &Property) -> Option<(String, String)> {
    if property.choices.is_empty() || property.choices.contains(&word) {
        return None;
    }
    let choices = text::listed(property.choices.iter().map(|choice| format!("`{choice}`")), "or");
    Some(match text::nearest(word, property.choices.iter().copied()) {
        Some(near) => {
            (format!("is `{}` and must be {choices}", text::shown(word)), format!("did you mean `{near}`?"))
        }
        None => (format!("must be {choices}"), format!("write {choices}")),
    })
}

pub(super) fn named(field: &Field) -> String {
    format!("`{field}`")
}
