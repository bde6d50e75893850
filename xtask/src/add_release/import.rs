//! Turns a facts file into rows of the tables.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Number, Value};

use super::facts::{self, Build, ROOTS, Row};
use crate::facts_file::{Field, File, Type};

pub type Rows = BTreeMap<String, Vec<Row>>;

const SCALARS: [&str; 18] = [
    "atom",
    "boolean",
    "burst",
    "bytesize",
    "capacity",
    "comma_list",
    "duration_ms",
    "duration_s",
    "float",
    "integer",
    "ip_port",
    "json",
    "number",
    "percent",
    "rate",
    "secret",
    "string",
    "url",
];

/// Keys whose type has its own reader of strings, which older facts files omit: the struct, the key and the reader.
const UNLISTED_READERS: [(&str, &str, &str); 2] = [
    ("ds_schema:db_group", "storage_quota", "ds_schema:to_size_limit"),
    ("ds_schema:db_group", "write_buffer_size", "ds_schema:to_size_limit"),
];

/// A longer default is a list of ciphers, a template or the like.
const LONGEST_DEFAULT: usize = 120;

/// The build, its rows of `schema.txt`, and those of `defaults.txt`.
pub fn read(text: &str) -> Result<(Build, [Rows; 2])> {
    let mut file: File = serde_json::from_str(text)?;
    for (name, key, reader) in UNLISTED_READERS {
        let fields = file.structs.get_mut(name).into_iter().flat_map(|it| &mut it.fields);
        fields.filter(|field| field.name == key).for_each(|field| field.converter = Some(reader.into()));
    }
    let structs = file.structs.iter().map(|(name, it)| (name.as_str(), &it.fields));
    let (mut rows, mut defaults) = (Rows::new(), Rows::new());
    for (name, fields) in structs.chain([(ROOTS, &file.roots)]) {
        let row =
            |field: &Field| file.row(field).with_context(|| format!("struct {name}, key {}", field.name));
        rows.insert(name.to_owned(), fields.iter().map(row).collect::<Result<_>>()?);
        defaults.insert(name.to_owned(), fields.iter().filter_map(default_row).collect());
    }
    defaults.retain(|_, rows| !rows.is_empty());
    let source = format!("{} {}", file.tag, file.commit);
    Ok((
        Build { number: facts::version_number(&file.version)?, edition: file.edition, source },
        [rows, defaults],
    ))
}

fn default_row(field: &Field) -> Option<Row> {
    // One holds the time at which the facts were exported.
    let is_fact = !field.deprecated && field.name != "crash_dump_file";
    let json = field.default.as_ref().filter(|_| is_fact)?.to_string().replace(' ', "\\u0020");
    let is_kept = json.len() <= LONGEST_DEFAULT && json != "{}" && !json.contains("<built-in>");
    is_kept.then(|| Row { names: field.name.clone(), type_text: json, presence: String::new() })
}

/// A name that cannot be mistaken for the notation around it.
fn word(name: &str) -> Result<&str> {
    let is_reserved = |character: char| character.is_whitespace() || "()[]|,".contains(character);
    ensure!(!name.is_empty() && !name.contains(is_reserved), "the tables cannot hold the name `{name}`");
    Ok(name)
}

fn wrapped(role: &str, function: Option<&str>, inner: String) -> Result<String> {
    let Some(function) = function else { return Ok(inner) };
    Ok(format!("{role}[{}]({inner})", word(function)?))
}

impl File {
    fn row(&self, field: &Field) -> Result<Row> {
        let names = [&field.name].into_iter().chain(&field.aliases).map(|name| word(name));
        let names = names.collect::<Result<Vec<_>>>()?.join(",");
        if field.deprecated {
            return Ok(Row { names, type_text: "deprecated".into(), presence: String::new() });
        }
        let mut type_text = self.type_text(&field.r#type)?;
        for validator in field.validator.iter().flat_map(|validators| validators.split('+')) {
            type_text = wrapped("validate", Some(validator), type_text)?;
        }
        // An empty object as the default is checked like no object at all.
        let is_default_empty =
            field.default.as_ref().and_then(Value::as_object).is_some_and(|it| it.is_empty());
        let presence = match (field.default.is_some() || field.skip_if_absent, field.required) {
            (false, true) => "required",
            // The broker refuses its own default.
            _ if field.default.as_ref().is_some_and(|default| field.r#type.refuses_word(default)) => {
                "required"
            }
            _ if is_default_empty && matches!(field.r#type, Type::Struct { .. }) && !field.skip_if_absent => {
                ""
            }
            (true, _) if field.r#type.is_checked_when_absent() => "optional",
            _ => "",
        };
        let type_text = wrapped("convert", field.converter.as_deref(), type_text)?;
        Ok(Row { names, type_text, presence: presence.into() })
    }

    fn type_text(&self, of: &Type) -> Result<String> {
        Ok(match of {
            Type::Struct { r#ref: name } => {
                let target = self.structs.get(name).with_context(|| format!("no struct is named {name}"))?;
                wrapped("convert", target.converter.as_deref(), format!("@{}", word(name)?))?
            }
            // A map with its own rule for names is left unchecked, as an unknown converter's value is.
            Type::Map { of, key_validator } => {
                wrapped("convert", key_validator.as_deref(), format!("map({})", self.type_text(of)?))?
            }
            Type::Array { of } => format!("array({})", self.type_text(of)?),
            Type::Union { of, selector } => {
                let members =
                    of.iter().map(|member| self.type_text(member)).collect::<Result<Vec<_>>>()?.join("|");
                match selector {
                    Some(selector) => wrapped("union", Some(selector), members)?,
                    None => format!("union({members})"),
                }
            }
            Type::Enum { values } => {
                let text = |value: &Value| {
                    value.as_str().map_or_else(|| Ok(value.to_string()), |it| word(it).map(String::from))
                };
                format!("enum({})", values.iter().map(text).collect::<Result<Vec<_>>>()?.join("|"))
            }
            Type::Object { values } => if values.is_some() { "string_object" } else { "object" }.into(),
            Type::Any | Type::Opaque => "any".into(),
            Type::Scalar { kind, unit, min, max } => {
                let kind = unit.as_ref().map_or(kind.clone(), |unit| format!("{kind}_{unit}"));
                if !SCALARS.contains(&kind.as_str()) {
                    bail!("the checker knows no type `{kind}`");
                }
                let [min, max] =
                    [min, max].map(|bound| bound.as_ref().map(Number::to_string).unwrap_or_default());
                if min.is_empty() && max.is_empty() { kind } else { format!("{kind}({min}..{max})") }
            }
        })
    }
}

impl Type {
    fn refuses_word(&self, word: &Value) -> bool {
        match self {
            Self::Union { of, .. } => of.iter().all(|member| member.refuses_word(word)),
            Self::Enum { values } => {
                word.is_string() && values.iter().all(|value| value.is_string() && value != word)
            }
            Self::Struct { .. } => word.is_string(),
            _ => false,
        }
    }

    fn is_checked_when_absent(&self) -> bool {
        match self {
            Self::Struct { .. } => true,
            Self::Union { of, .. } => of.first().is_some_and(Self::is_checked_when_absent),
            _ => false,
        }
    }
}
