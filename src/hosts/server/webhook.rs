//! Kubernetes' own protocol: an `AdmissionReview` in, an `AdmissionReview` out.

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::StatusCode;
use serde_json::{Value, json};

use super::reader::Reader;
use super::refusal::Refusal;
use crate::hosts::selection::REQUEST;
use crate::hosts::selection::Selection::{self, Fields, Whole};
use crate::{Settings, Verdict, review};

const API_VERSION: &str = "admission.k8s.io/v1";
const ADMISSION_REVIEW: Selection = Fields(&[("apiVersion", Whole), ("kind", Whole), ("request", REQUEST)]);

pub(super) struct Webhook {
    /// Never with `mutate`: a validating webhook must judge the object as it will be stored.
    pub validating: Settings,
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

    pub(super) fn validate(&self, request: &Value, judge: impl Fn(&Value, &Settings) -> Verdict) -> Value {
        response(request, &judge(request, &self.validating))
    }

    /// It looks nothing up, since no default depends on a neighbour.
    pub(super) fn mutate(&self, request: &Value, record: impl Fn(&Value, &Verdict)) -> Value {
        let mut verdict = review(request, &self.mutating);
        // The validating side reports what is left, and the user should read it once.
        verdict.findings.clear();
        record(request, &verdict);
        response(request, &verdict)
    }
}

/// The `request` of an AdmissionReview, with only the parts that rules read.
pub(super) fn request(body: &[u8], reader: &Reader) -> Result<Value, Refusal> {
    let mut body = reader.read(body, ADMISSION_REVIEW)?;
    if body["apiVersion"] != API_VERSION || body["kind"] != "AdmissionReview" {
        return Err(Refusal::Malformed("the body must be an AdmissionReview of admission.k8s.io/v1"));
    }
    if !body["request"]["uid"].is_string() {
        return Err(Refusal::Malformed("`request.uid` must be a string"));
    }
    Ok(body["request"].take())
}

fn response(request: &Value, verdict: &Verdict) -> Value {
    let mut response =
        json!({"uid": request["uid"], "allowed": verdict.allowed, "warnings": verdict.warnings()});
    if let Some(message) = verdict.denial() {
        response["status"] =
            json!({"code": StatusCode::FORBIDDEN.as_u16(), "reason": "Forbidden", "message": message});
    }
    if let Some(mutated) = &verdict.mutated_object {
        // A patch names only what changes, so it fits the whole object too.
        let patch = json!(json_patch::diff(&request["object"], mutated));
        response["patchType"] = "JSONPatch".into();
        response["patch"] = BASE64_STANDARD.encode(patch.to_string()).into();
    }
    json!({"apiVersion": API_VERSION, "kind": "AdmissionReview", "response": response})
}
