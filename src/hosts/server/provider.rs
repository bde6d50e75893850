//! Gatekeeper's external data protocol.
//!
//! A key is the JSON text `{"request": ..., "settings": ...}`, and its value is `{"errors": [...], "warnings":
//! [...]}`. The other end is policies/gatekeeper/template.yaml.

use serde_json::{Value, json};

use crate::{Settings, Verdict, review};

const API_VERSION: &str = "externaldata.gatekeeper.sh/v1beta1";

pub(super) fn answer(body: &Value, record: impl Fn(&Value, &Verdict)) -> Result<Value, &'static str> {
    if body["kind"] != "ProviderRequest" {
        return Err("the body must be a ProviderRequest");
    }
    let keys: Option<Vec<&str>> = match &body["request"]["keys"] {
        // Gatekeeper leaves out an empty list.
        Value::Null => Some(Vec::new()),
        keys => keys.as_array().and_then(|keys| keys.iter().map(Value::as_str).collect()),
    };
    let item = |key| match value(key, &record) {
        Ok(value) => json!({"key": key, "value": value}),
        Err(fault) => json!({"key": key, "error": fault}),
    };
    let items: Vec<Value> =
        keys.ok_or("`request.keys` must be a list of strings")?.into_iter().map(item).collect();
    Ok(
        json!({"apiVersion": API_VERSION, "kind": "ProviderResponse", "response": {"idempotent": true, "items": items}}),
    )
}

fn value(key: &str, record: impl Fn(&Value, &Verdict)) -> Result<Value, String> {
    let key: Value = serde_json::from_str(key).map_err(|fault| format!("the key is not JSON: {fault}"))?;
    let settings =
        Settings::from_json(&key["settings"]).map_err(|fault| format!("invalid settings: {fault}"))?;
    // A constraint cannot store a default, so it must judge the object without one.
    let verdict = review(&key["request"], &Settings { mutate: false, ..settings });
    record(&key["request"], &verdict);
    let denial = verdict.denial().unwrap_or_default();
    Ok(json!({"errors": denial.lines().collect::<Vec<_>>(), "warnings": verdict.warnings()}))
}
