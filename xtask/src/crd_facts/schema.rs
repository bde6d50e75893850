//! The facts in one CRD. A constraint that the format cannot express is an error, never dropped.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// Stands in a field's type for the name of its shape, which is chosen when printing.
pub const SHAPE: &str = "@";

const QUANTITY: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$";

/// Patterns and CEL rules, by the names under which `src/manifest/crd/rules.rs` implements them.
const RULES: [(&str, &str); 5] = [
    (QUANTITY, "quantity"),
    (r"^[a-zA-Z\d_]+$", "word"),
    (r"^[a-zA-Z\d-_]+$", "dashed-word"),
    (r"^[1-9]{1,8}\.[0-9]{1,8}$", "ratio"),
    ("has(self.minAvailable) && has(self.maxUnavailable) ? false : true", "one-budget"),
];

const BOUNDS: [(&str, &str); 3] =
    [("minimum", "min"), ("minLength", "min-length"), ("maxLength", "max-length")];

/// Keywords that are read below, or that refuse nothing.
const OTHER_KEYWORDS: [&str; 16] = [
    "additionalProperties",
    "anyOf",
    "default",
    "description",
    "enum",
    "format",
    "items",
    "pattern",
    "properties",
    "required",
    "type",
    "x-kubernetes-int-or-string",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
    "x-kubernetes-map-type",
    "x-kubernetes-validations",
];

#[derive(Default)]
pub struct CrdField {
    pub type_name: String,
    pub constraints: Vec<String>,
    /// The fields of the object that this is, or that it is a list or map of.
    pub fields: BTreeMap<String, CrdField>,
}

/// Each served API, as in `EMQX v2beta1`, with its `spec`.
pub fn served(crd: &Value) -> Result<Vec<(String, CrdField)>> {
    let kind = crd["spec"]["names"]["kind"].as_str().context("no kind")?;
    let versions = crd["spec"]["versions"].as_array().context("no versions")?;
    let read = |version: &Value| {
        let name = version["name"].as_str().context("a version has no name")?;
        Ok((format!("{kind} {name}"), field(&version["schema"]["openAPIV3Schema"]["properties"]["spec"])?))
    };
    versions.iter().filter(|version| version["served"] == true).map(read).collect()
}

fn field(schema: &Value) -> Result<CrdField> {
    for keyword in schema.as_object().context("a schema is not an object")?.keys() {
        let is_bound = BOUNDS.iter().any(|(bound, _)| bound == keyword);
        ensure!(is_bound || OTHER_KEYWORDS.contains(&keyword.as_str()), "unknown keyword {keyword}");
    }
    let mut field = typed(schema)?;
    for (keyword, name) in BOUNDS {
        field.constraints.extend(schema.get(keyword).map(|bound| format!("{name}={bound}")));
    }
    if let Some(choices) = schema.get("enum") {
        field.constraints.push(format!("enum={}", strings(choices).join(",")));
    }
    let validations = schema["x-kubernetes-validations"].as_array().into_iter().flatten();
    for source in validations.map(|validation| &validation["rule"]).chain(schema.get("pattern")) {
        let (_, name) = RULES
            .iter()
            .find(|(known, _)| source.as_str().map(str::trim) == Some(known))
            .context(format!("unknown rule {source}"))?;
        field.constraints.push(format!("rule={name}"));
    }
    ensure!(schema["x-kubernetes-list-type"] != "set", "lists of type set are not supported");
    if let Some(keys) = schema.get("x-kubernetes-list-map-keys") {
        let with_default = |key: &str| match schema["items"]["properties"][key]["default"].as_str() {
            Some(default) if !default.is_empty() => format!("{key}:{default}"),
            _ => key.to_owned(),
        };
        let keys: Vec<String> = strings(keys).into_iter().map(with_default).collect();
        field.constraints.push(format!("unique={}", keys.join(",")));
    }
    Ok(field)
}

fn typed(schema: &Value) -> Result<CrdField> {
    let named = |name: &str| Ok(CrdField { type_name: name.into(), ..CrdField::default() });
    let around = |open: char, inner: &Value, close: char| {
        field(inner).map(|inner| CrdField { type_name: format!("{open}{}{close}", inner.type_name), ..inner })
    };
    match schema["type"].as_str() {
        None if schema["x-kubernetes-int-or-string"] == true => named("int-or-string"),
        Some("integer") if schema["format"] == "int32" => named("int32"),
        Some("integer") => named("int64"),
        Some(name @ ("string" | "boolean")) => named(name),
        Some("array") => around('[', &schema["items"], ']'),
        Some("object") => match schema.get("additionalProperties") {
            Some(values) => around('{', values, '}'),
            None => {
                Ok(CrdField { type_name: SHAPE.into(), constraints: Vec::new(), fields: fields(schema)? })
            }
        },
        other => bail!("unknown type {other:?}"),
    }
}

fn fields(object: &Value) -> Result<BTreeMap<String, CrdField>> {
    let required = strings(&object["required"]);
    let mut fields = BTreeMap::new();
    for (name, schema) in object["properties"].as_object().into_iter().flatten() {
        // The status of an embedded Service is written by no one and read by no one.
        let schema_field = || field(schema).with_context(|| format!("in {name}"));
        let mut field = if name == "status" {
            CrdField { type_name: "any".into(), ..CrdField::default() }
        } else {
            schema_field()?
        };
        // The API server fills in defaults before it looks for what is missing.
        if required.contains(&name.as_str()) && schema.get("default").is_none() {
            field.constraints.insert(0, "required".into());
        }
        fields.insert(name.clone(), field);
    }
    Ok(fields)
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}
