//! The resources and requests that are measured.

use anyhow::Result;
use serde_json::{Value, json};

pub const TYPICAL: &str = include_str!("../typical.yaml");

pub fn typical() -> Result<Value> {
    Ok(serde_norway::from_str(TYPICAL)?)
}

/// The typical manifest with more cores.
pub fn scaled() -> Result<Value> {
    let mut object = typical()?;
    object["spec"]["coreTemplate"]["spec"]["replicas"] = 5.into();
    Ok(object)
}

/// The settings of the shipped policies.
pub fn settings() -> Value {
    json!({"operatorVersion": "2.2.29"})
}

/// An `AdmissionRequest` as the API server sends it.
pub fn request(object: &Value, old: Option<&Value>) -> Value {
    let kind = json!({"group": "apps.emqx.io", "version": "v2beta1", "kind": "EMQX"});
    let resource = json!({"group": "apps.emqx.io", "version": "v2beta1", "resource": "emqxes"});
    json!({
        "uid": "705ab4f5-6393-11e8-b7cc-42010a800002",
        "kind": kind,
        "resource": resource,
        "requestKind": kind,
        "requestResource": resource,
        "name": object["metadata"]["name"],
        "namespace": object["metadata"]["namespace"],
        "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
        "userInfo": {"username": "system:serviceaccount:flux-system:kustomize-controller", "groups": ["system:authenticated"]},
        "object": object,
        "oldObject": old,
        "dryRun": false,
    })
}

/// What a module's `validate` is called with.
pub fn payload(object: &Value, old: Option<&Value>, settings: &Value) -> Vec<u8> {
    json!({"request": request(object, old), "settings": settings}).to_string().into_bytes()
}

/// What a webhook is sent for the typical manifest.
pub fn typical_review() -> Result<String> {
    let request = request(&typical()?, None);
    Ok(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
        .to_string())
}
