//! Gatekeeper's external data protocol.
//!
//! A key is the JSON text `{"request": ..., "settings": ...}`, and its value is `{"errors": [...], "warnings":
//! [...]}`. The other end is policies/gatekeeper/template.yaml.

use serde_json::{Value, json};

use super::limits::{self, JsonSize};
use super::reader::Reader;
use super::refusal::Refusal;
use crate::hosts::selection::REQUEST_AND_SETTINGS;
use crate::hosts::selection::Selection::{self, Fields, Whole};
use crate::{Settings, Verdict, review};

const API_VERSION: &str = "externaldata.gatekeeper.sh/v1beta1";
const PROVIDER_REQUEST: Selection = Fields(&[("kind", Whole), ("request", Fields(&[("keys", Whole)]))]);
const BAD_KEYS: Refusal = Refusal::Malformed("`request.keys` must be a list of strings");

pub(super) struct Key {
    text: String,
    json: serde_json::Result<Value>,
}

pub(super) fn keys(body: &[u8], reader: &Reader) -> Result<Vec<Key>, Refusal> {
    // With a reader of its own, or what the keys hold would count twice.
    let mut body =
        Reader::new(JsonSize { text_bytes: body.len(), ..reader.limit }).read(body, PROVIDER_REQUEST)?;
    if body["kind"] != "ProviderRequest" {
        return Err(Refusal::Malformed("the body must be a ProviderRequest"));
    }
    let keys = match body.pointer_mut("/request/keys").map(Value::take) {
        // Gatekeeper leaves out an empty list.
        None | Some(Value::Null) => Vec::new(),
        Some(Value::Array(keys)) if keys.len() > limits::PROVIDER_KEYS => return Err(Refusal::TooManyKeys),
        Some(Value::Array(keys)) => keys,
        Some(_) => return Err(BAD_KEYS),
    };
    let read = |key| {
        let Value::String(text) = key else { return Err(BAD_KEYS) };
        match reader.read(text.as_bytes(), REQUEST_AND_SETTINGS) {
            Ok(json) => Ok(Key { text, json: Ok(json) }),
            Err(Refusal::NotJson(fault)) => Ok(Key { text, json: Err(fault) }),
            Err(refusal) => Err(refusal),
        }
    };
    keys.into_iter().map(read).collect()
}

pub(super) fn answer(keys: impl Iterator<Item = Key>, record: impl Fn(&Value, &Verdict)) -> Value {
    let item = |Key { text, json }| match value(json, &record) {
        Ok(value) => json!({"key": text, "value": value}),
        Err(fault) => json!({"key": text, "error": fault}),
    };
    let mut answer =
        json!({"apiVersion": API_VERSION, "kind": "ProviderResponse", "response": {"idempotent": true}});
    // `json!` would copy them, and a key can have megabytes.
    answer["response"]["items"] = keys.map(item).collect();
    answer
}

fn value(key: serde_json::Result<Value>, record: impl Fn(&Value, &Verdict)) -> Result<Value, String> {
    let key = key.map_err(|fault| format!("the key is not JSON: {fault}"))?;
    let settings =
        Settings::from_json(&key["settings"]).map_err(|fault| format!("invalid settings: {fault}"))?;
    // A constraint cannot store a default, so it must judge the object without one.
    let verdict = review(&key["request"], &Settings { mutate: false, ..settings });
    record(&key["request"], &verdict);
    let denial = verdict.denial().unwrap_or_default();
    Ok(json!({"errors": denial.lines().collect::<Vec<_>>(), "warnings": verdict.warnings()}))
}
