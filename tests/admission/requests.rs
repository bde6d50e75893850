//! Small resources, and the answers to requests for them.

use emqx_policy::{Settings, Verdict, review};
use serde_json::{Value, json};

pub const MISSPELT: &str = "mqtt.max_inflite = 32\n";

/// Healthy but for its config, with no warning.
pub fn emqx(config: &str) -> Value {
    json!({
        "apiVersion": "apps.emqx.io/v2beta1",
        "kind": "EMQX",
        "metadata": {"name": "broker"},
        "spec": {"image": "emqx/emqx:5.8.9", "config": {"data": config}, "coreTemplate": {"spec": {"maxUnavailable": 1}}},
    })
}

pub fn with(mut object: Value, changes: Value) -> Value {
    json_patch::merge(&mut object, &changes);
    object
}

pub fn answer(request: Value, settings: Value) -> Verdict {
    review(&request, &Settings::from_json(&settings).unwrap())
}

pub fn create(object: Value, settings: Value) -> Verdict {
    answer(json!({"operation": "CREATE", "object": object}), settings)
}

pub fn update(old: Value, object: Value, settings: Value) -> Verdict {
    answer(json!({"operation": "UPDATE", "object": object, "oldObject": old}), settings)
}
