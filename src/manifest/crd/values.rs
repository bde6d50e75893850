//! Types, bounds and choices. A value is repeated only if it is a count, or nearly one of the choices.

use serde_json::Value;

use super::facts::{Property, Type};
use super::rules::Rule;
use super::served::Schema;
use crate::kubernetes::FieldType;
use crate::report::{Field, Finding, Shown, say, text};

pub(super) const REFUSED: &str = "so the API server refuses the resource";

pub(super) fn mistyped(
    value: &Value,
    expected: &Type,
    property: &Property,
    field: &Field,
) -> Option<Finding> {
    let wanted = match expected {
        Type::Any => return None,
        Type::String => FieldType::String,
        Type::Boolean => FieldType::Boolean,
        Type::Int32 | Type::Int64 => FieldType::Integer,
        Type::IntOrString => FieldType::IntOrString,
        Type::List(_) => FieldType::List,
        Type::Map(_) | Type::Object(_) => FieldType::Mapping,
    };
    if wanted.fits(value) {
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
    Some(Finding::error(
        field,
        say!("{} is {} and must be {}, {}", named(field), found, wanted.name(), REFUSED),
        help,
    ))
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
                let message = say!(
                    "{} does not fit in 32 bits, so the operator cannot read the resource",
                    named(field)
                );
                return Some(Finding::error(field, message, say!("write at most {}", i32::MAX)));
            }
            let min = property.min.filter(|&min| number < min)?;
            (say!("is {}, below its minimum", number), say!("write {} or more", min))
        }
        Value::String(word) => length_fault(word, property).or_else(|| choice_fault(word, property))?,
        _ => return None,
    };
    Some(Finding::error(field, say!("{} {} in {}, {}", named(field), fault, schema.name(), REFUSED), help))
}

fn length_fault(word: &str, property: &Property) -> Option<(Shown, Shown)> {
    let length = || word.chars().count();
    let too_short = property.min_length.filter(|&min| length() < min).map(|min| ("short", "least", min));
    let too_long = property.max_length.filter(|&max| length() > max).map(|max| ("long", "most", max));
    let (fault, end, bound) = too_short.or(too_long)?;
    Some((say!("is too {}", fault), say!("write at {} {} characters", end, bound)))
}

fn choice_fault(word: &str, property: &Property) -> Option<(Shown, Shown)> {
    if property.choices.is_empty() || property.choices.contains(&word) {
        return None;
    }
    let choices = Shown::listed(property.choices.iter().map(|choice| say!("`{}`", choice)), "or");
    Some(match text::nearest(word, property.choices.iter().copied()) {
        Some(near) => {
            (say!("is `{}` and must be {}", Shown::name(word), choices), say!("did you mean `{}`?", near))
        }
        None => (say!("must be {}", choices), say!("write {}", choices)),
    })
}

pub(super) fn named(field: &Field) -> Shown {
    say!("`{}`", field)
}
