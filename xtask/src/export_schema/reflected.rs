//! Which kind of value an Erlang type stands for.
//!
//! Type names are chosen for EMQX's manual, and a duration may well be called `string()`. So the function that reads
//! the type's strings decides first, and then the Erlang type behind all aliases.

use serde_json::{Number, Value};

use super::describe::of_type;
use super::dump::{self, Reflected};
use crate::facts_file::Type;

/// A reader, the kind that it reads, and the unit of a bare number.
const READERS: [(&str, &str, Option<&str>); 21] = [
    ("http_lib:uri_parse", "url", None),
    ("limiter_schema:to_burst", "burst", None),
    ("limiter_schema:to_burst_rate", "burst", None),
    ("limiter_schema:to_capacity", "capacity", None),
    ("limiter_schema:to_initial", "capacity", None),
    ("limiter_schema:to_rate", "rate", None),
    ("schema:to_bytesize", "bytesize", None),
    ("schema:to_comma_separated_atoms", "comma_list", None),
    ("schema:to_comma_separated_binary", "comma_list", None),
    ("schema:to_comma_separated_list", "comma_list", None),
    ("schema:to_duration", "duration", Some("ms")),
    ("schema:to_duration_ms", "duration", Some("ms")),
    ("schema:to_duration_s", "duration", Some("s")),
    ("schema:to_ip_port", "ip_port", None),
    ("schema:to_json_binary", "json", None),
    ("schema:to_percent", "percent", None),
    ("schema:to_timeout_duration", "duration", Some("ms")),
    ("schema:to_timeout_duration_ms", "duration", Some("ms")),
    ("schema:to_timeout_duration_s", "duration", Some("s")),
    ("schema:to_url", "url", None),
    ("schema:to_wordsize", "bytesize", None),
];

/// Readers that take only what their Erlang type suggests, as typerefl's own do.
const PLAIN_READERS: [&str; 3] =
    ["mt_schema:to_default_max_sessions", "schema:to_template", "schema:to_template_str"];

pub fn describe(it: &Reflected) -> Type {
    let reader = reader(it);
    match READERS.iter().find(|(name, ..)| reader.as_deref() == Some(name)) {
        Some(&(_, kind @ ("bytesize" | "duration"), unit)) => {
            bounded(kind, unit, range(it).unwrap_or_default())
        }
        Some(&(_, kind, _)) => scalar(kind),
        None if reader.is_some() => Type::Opaque,
        None => shape(it),
    }
}

pub fn unknown_reader(it: &Reflected) -> Option<String> {
    reader(it).filter(|reader| READERS.iter().all(|(name, ..)| name != reader))
}

fn reader(it: &Reflected) -> Option<String> {
    let name = it.reader.first()?.short();
    (!name.starts_with("typerefl:") && !PLAIN_READERS.contains(&name.as_str())).then_some(name)
}

/// What the Erlang type alone says.
pub fn shape(it: &Reflected) -> Type {
    let is_named = |name: &str| it.names.iter().any(|it| it == name);
    if is_named("emqx_schema_secret:secret()") {
        return scalar("secret");
    }
    if let Some(bounds) = range(it) {
        return bounded("integer", None, bounds);
    }
    match (base(it), &it.parts[..]) {
        ("binary()" | "[char()]", _) => scalar("string"),
        (name @ ("atom()" | "boolean()" | "float()" | "integer()" | "number()"), _) => {
            scalar(name.trim_end_matches("()"))
        }
        ("term()", _) => Type::Any,
        ("map()", _) => Type::Object { values: None },
        ("#{term() => binary()}" | "#{binary() => binary()}", _) => {
            Type::Object { values: Some("string".into()) }
        }
        (name, [element]) if name.starts_with('[') => match of_type(element) {
            Type::Opaque => Type::Opaque,
            element => Type::Array { of: element.into() },
        },
        _ if is_union(it) => union(it),
        _ => Type::Opaque,
    }
}

fn base(it: &Reflected) -> &str {
    it.names.last().map_or("", String::as_str)
}

/// The bounds of a type such as `1..inf`.
fn range(it: &Reflected) -> Option<[Option<Number>; 2]> {
    let bound = |text: &str| match text {
        "inf" | "'-inf'" => Some(None),
        _ => text.parse().ok().map(Some),
    };
    let (min, max) = base(it).split_once("..")?;
    Some([bound(min)?, bound(max)?])
}

fn scalar(kind: &str) -> Type {
    bounded(kind, None, [None, None])
}

fn bounded(kind: &str, unit: Option<&str>, [min, max]: [Option<Number>; 2]) -> Type {
    Type::Scalar { kind: kind.into(), unit: unit.map(String::from), min, max }
}

/// A pair has two parts as well, but is named `{A, B}`.
fn is_union(it: &Reflected) -> bool {
    let name = |part: &dump::Type| match part {
        dump::Type::Reflected(part) => part.names.first().cloned(),
        dump::Type::Enum(values) => values.first().map(text),
        _ => None,
    };
    matches!(&it.parts[..], [left, _] if name(left).is_some_and(|left| base(it).starts_with(&(left + " | "))))
}

/// Erlang's unions have no order, so the symbols are sorted and put first, as one enum.
fn union(it: &Reflected) -> Type {
    let (mut symbols, mut others) = (Vec::new(), Vec::new());
    let mut members: Vec<Type> = it.parts.iter().map(of_type).collect();
    while let Some(member) = members.pop() {
        match member {
            Type::Union { of, .. } => members.extend(of),
            Type::Enum { values } => symbols.extend(values),
            Type::Scalar { .. } => others.push(member),
            _ => return Type::Opaque,
        }
    }
    symbols.sort_by_key(text);
    let symbols = (!symbols.is_empty()).then_some(Type::Enum { values: symbols });
    match symbols {
        Some(symbols) if others.is_empty() => symbols,
        symbols => Type::Union { of: symbols.into_iter().chain(others).collect(), selector: None },
    }
}

fn text(symbol: &Value) -> String {
    symbol.as_str().map_or_else(|| symbol.to_string(), String::from)
}
