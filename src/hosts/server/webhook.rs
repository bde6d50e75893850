//! Kubernetes' own protocol: an `AdmissionReview` in, an `AdmissionReview` out.

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::StatusCode;
use serde_json::{Value, json};

use crate::{Settings, Verdict, review};

const API_VERSION: &str = "admission.k8s.io/v1";

pub(super) struct Webhook {
    /// Never with `mutate`: a validating webhook must judge the object as it will be stored.
    validating: Settings,
    /// Never with `enforce`: denying is left to whatever validates afterwards, which may be Gatekeeper.
    mutating: Settings,
}

impl Webhook {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            validating: Settings { mutate: false, ..settings.clone() },
            mutating: Settings { enforce: false, ..settings.clone() },
        }
    }

    pub(super) fn validate(
        &self,
        body: &Value,
        record: impl Fn(&Value, &Verdict),
    ) -> Result<Value, &'static str> {
        let request = request(body)?;
        let verdict = review(request, &self.validating);
        record(request, &verdict);
        Ok(response(request, &verdict))
    }

    pub(super) fn mutate(
        &self,
        body: &Value,
        record: impl Fn(&Value, &Verdict),
    ) -> Result<Value, &'static str> {
        let request = request(body)?;
        let mut verdict = review(request, &self.mutating);
        // The validating side reports what is left, and the user should read it once.
        verdict.findings.clear();
        record(request, &verdict);
        Ok(response(request, &verdict))
    }
}

fn request(body: &Value) -> Result<&Value, &'static str> {
    if body["apiVersion"] != API_VERSION || body["kind"] != "AdmissionReview" {
        return Err("the body must be an AdmissionReview of admission.k8s.io/v1");
    }
    if !body["request"]["uid"].is_string() {
        return Err("`request.uid` must be a string");
    }
    Ok(&body["request"])
}

fn response(request: &Value, verdict: &Verdict) -> Value {
    let mut response =
        json!({"uid": request["uid"], "allowed": verdict.allowed, "warnings": verdict.warnings()});
    if let Some(message) = verdict.denial() {
        response["status"] =
            json!({"code": StatusCode::FORBIDDEN.as_u16(), "reason": "Forbidden", "message": message});
    }
    if let Some(mutated) = &verdict.mutated_object {
        let patch = json!(json_patch::diff(&request["object"], mutated));
        response["patchType"] = "JSONPatch".into();
        response["patch"] = BASE64_STANDARD.encode(patch.to_string()).into();
    }
    json!({"apiVersion": API_VERSION, "kind": "AdmissionReview", "response": response})
}
