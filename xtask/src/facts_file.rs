//! The facts file: the JSON description of one build's schema, which `export-schema` writes and `add-release` reads.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

#[derive(Deserialize, Serialize)]
pub struct File {
    pub version: String,
    pub edition: String,
    pub tag: String,
    pub commit: String,
    pub roots: Vec<Field>,
    pub structs: BTreeMap<String, Struct>,
}

#[derive(Deserialize, Serialize)]
pub struct Struct {
    pub fields: Vec<Field>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub converter: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Field {
    pub name: String,
    pub r#type: Type,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub required: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub skip_if_absent: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub converter: Option<String>,
    /// Several are joined by `+`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validator: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Type {
    Struct {
        r#ref: String,
    },
    Map {
        of: Box<Type>,
        #[serde(skip_serializing_if = "Option::is_none")]
        key_validator: Option<String>,
    },
    Array {
        of: Box<Type>,
    },
    Union {
        of: Vec<Type>,
        #[serde(skip_serializing_if = "Option::is_none")]
        selector: Option<String>,
    },
    Enum {
        values: Vec<Value>,
    },
    Object {
        #[serde(skip_serializing_if = "Option::is_none")]
        values: Option<String>,
    },
    Any,
    /// A type that the format cannot describe. Like `Any`, it goes unchecked.
    Opaque,
    #[serde(untagged)]
    Scalar {
        kind: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        unit: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        min: Option<Number>,
        #[serde(skip_serializing_if = "Option::is_none")]
        max: Option<Number>,
    },
}
