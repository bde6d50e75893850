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
use crate::{Settings, Verdict};

const API_VERSION: &str = "externaldata.gatekeeper.sh/v1beta1";
const PROVIDER_REQUEST: Selection = Fields(&[("kind", Whole), ("request", Fields(&[("keys", Whole)]))]);
const BAD_KEYS: Refusal = Refusal::Malformed("`request.keys` must be a list of strings");

pub(super) struct Key {
    text: String,
    /// The request and its settings, or what is wrong with the key.
    pub content: Result<(Value, Settings), String>,
}

/// `own` are the server's settings.
pub(super) fn keys(body: &[u8], reader: &Reader, own: &Settings) -> Result<Vec<Key>, Refusal> {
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
            Ok(json) => Ok(Key { text, content: content(json, own) }),
            Err(Refusal::NotJson(fault)) => {
                Ok(Key { text, content: Err(format!("the key is not JSON: {fault}")) })
            }
            Err(refusal) => Err(refusal),
        }
    };
    keys.into_iter().map(read).collect()
}

fn content(mut key: Value, own: &Settings) -> Result<(Value, Settings), String> {
    let mut settings =
        Settings::from_json(&key["settings"]).map_err(|fault| format!("invalid settings: {fault}"))?;
    // A constraint cannot store a default, so it must judge the object without one.
    settings.mutate = false;
    // Any caller can send settings, so they must not widen what the server reads.
    settings.lookups.retain(|kind| own.lookups.contains(kind));
    Ok((key.get_mut("request").map(Value::take).unwrap_or_default(), settings))
}

pub(super) fn answer(keys: impl Iterator<Item = Key>, judge: impl Fn(&Value, &Settings) -> Verdict) -> Value {
    let item = |Key { text, content }| match content {
        Ok((request, settings)) => json!({"key": text, "value": value(&judge(&request, &settings))}),
        Err(fault) => json!({"key": text, "error": fault}),
    };
    let mut answer =
        json!({"apiVersion": API_VERSION, "kind": "ProviderResponse", "response": {"idempotent": true}});
    // `json!` would copy them, and a key can have megabytes.
    answer["response"]["items"] = keys.map(item).collect();
    answer
}

fn value(verdict: &Verdict) -> Value {
    let denial = verdict.denial().unwrap_or_default();
    json!({"errors": denial.lines().collect::<Vec<_>>(), "warnings": verdict.warnings()})
}
