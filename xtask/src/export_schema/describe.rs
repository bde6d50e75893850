//! From the dump's structs and fields to those of a facts file.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{dump, reflected};
use crate::facts_file::{Field, Struct, Type};

pub fn structs(structs: &[dump::Struct]) -> Result<BTreeMap<String, Struct>> {
    let mut described = BTreeMap::new();
    for it in structs {
        let name = it.name.short();
        let description = Struct { fields: fields(&it.fields), converter: functions(&it.converter) };
        ensure!(described.insert(name.clone(), description).is_none(), "two structs are named {name}");
    }
    Ok(described)
}

pub fn fields(fields: &[dump::Field]) -> Vec<Field> {
    fields.iter().map(field).collect()
}

fn field(field: &dump::Field) -> Field {
    let (r#type, converter) = match (&field.r#type, functions(&field.converter)) {
        // An unknown reader may take strings that the type does not suggest, just as a converter may. Naming it as
        // one leaves the value unchecked until models.txt says what it does.
        (dump::Type::Reflected(it), None) if reflected::unknown_reader(it).is_some() => {
            (reflected::shape(it), reflected::unknown_reader(it))
        }
        (other, converter) => (of_type(other), converter),
    };
    Field {
        name: field.name.clone(),
        default: field.default.as_ref().map(|value| default(value, &r#type)),
        r#type,
        aliases: field.aliases.clone(),
        required: field.required,
        skip_if_absent: field.skip_if_absent,
        deprecated: field.deprecated,
        converter,
        validator: functions(&field.validator),
    }
}

/// Erlang cannot tell the list `[100, 10]` from the string `"d\n"`, but the field's type can.
fn default(value: &Value, of: &Type) -> Value {
    match (value, of) {
        (Value::String(text), Type::Array { of }) if takes_integers(of) => {
            text.chars().map(u32::from).collect()
        }
        _ => value.clone(),
    }
}

fn takes_integers(of: &Type) -> bool {
    match of {
        Type::Scalar { kind, .. } => kind == "integer",
        Type::Union { of, .. } => of.iter().any(takes_integers),
        _ => false,
    }
}

pub fn of_type(of: &dump::Type) -> Type {
    match of {
        dump::Type::Struct(name) => Type::Struct { r#ref: name.short() },
        dump::Type::Array(element) => Type::Array { of: of_type(element).into() },
        dump::Type::Map { values, key_validator } => {
            Type::Map { of: of_type(values).into(), key_validator: functions(key_validator) }
        }
        dump::Type::Union { members, selector } => {
            Type::Union { of: members.iter().map(of_type).collect(), selector: functions(selector) }
        }
        dump::Type::Enum(values) => Type::Enum { values: values.clone() },
        dump::Type::Reflected(it) => reflected::describe(it),
        dump::Type::Opaque => Type::Opaque,
    }
}

fn functions(names: &[dump::Name]) -> Option<String> {
    (!names.is_empty()).then(|| names.iter().map(dump::Name::short).collect::<Vec<_>>().join("+"))
}
