//! What `schema_dump.erl` writes: a schema in the terms of EMQX's own libraries.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Dump {
    pub roots: Vec<Field>,
    pub structs: Vec<Struct>,
}

#[derive(Deserialize)]
pub struct Struct {
    #[serde(flatten)]
    pub name: Name,
    pub fields: Vec<Field>,
    pub converter: Vec<Name>,
}

#[derive(Deserialize)]
pub struct Field {
    pub name: String,
    pub r#type: Type,
    pub aliases: Vec<String>,
    pub default: Option<Value>,
    pub required: bool,
    pub skip_if_absent: bool,
    pub deprecated: bool,
    pub converter: Vec<Name>,
    pub validator: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Struct(Name),
    Array(Box<Type>),
    Map { values: Box<Type>, key_validator: Vec<Name> },
    Union { members: Vec<Type>, selector: Vec<Name> },
    Enum(Vec<Value>),
    Reflected(Reflected),
    Opaque,
}

/// An Erlang type, as the typerefl library describes it.
#[derive(Deserialize)]
pub struct Reflected {
    /// Its own name, then what each name is an alias of: `pos_integer()`, `1..inf`.
    pub names: Vec<String>,
    /// The function that makes a value of this type from a string.
    pub reader: Vec<Name>,
    /// The two sides of a union, or the element of a list.
    pub parts: Vec<Type>,
}

/// A struct or a function.
#[derive(Deserialize)]
pub struct Name {
    module: String,
    name: String,
}

impl Name {
    /// The name in the tables. Erlang calls an anonymous function in `f` something like `-f/1-fun-0-`, whose number
    /// changes from release to release; here it is `f#`.
    pub fn short(&self) -> String {
        let module = self.module.strip_prefix("emqx_").unwrap_or(&self.module);
        match self.name.strip_prefix('-').and_then(|name| name.split_once('/')) {
            Some((outer, _)) => format!("{module}:{outer}#"),
            None => format!("{module}:{}", self.name),
        }
    }
}
