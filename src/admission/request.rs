//! Picks what is to be judged out of an `AdmissionRequest`.

use serde_json::Value;

use super::Subject;
use crate::kubernetes::Reading;
use crate::resource::GROUP;

/// `None` for a request that is admitted untouched. An error names the field at fault, and never its value.
pub(super) fn read(request: &Value) -> Result<Option<Subject<'_>>, &'static str> {
    if !request.is_object() {
        return Err("`request` must be an object");
    }
    let operation = match &request["operation"] {
        // Gatekeeper's audit has no operation.
        Value::Null => "",
        Value::String(operation) => operation,
        _ => return Err("`request.operation` must be a string"),
    };
    let is_other_group = request["kind"]["group"].as_str().is_some_and(|group| group != GROUP);
    let is_subresource = request["subResource"].as_str().is_some_and(|name| !name.is_empty());
    if matches!(operation, "DELETE" | "CONNECT") || is_other_group || is_subresource {
        return Ok(None);
    }
    let (object, old) = (&request["object"], &request["oldObject"]);
    let old = match operation {
        "CREATE" => None,
        "UPDATE" if !old.is_object() => return Err("`request.oldObject` must be an object on UPDATE"),
        "UPDATE" | "" => old.is_object().then_some(old),
        _ => return Err("`request.operation` must be CREATE, UPDATE, DELETE or CONNECT"),
    };
    match object {
        _ if !object.is_object() => Err("`request.object` must be an object"),
        _ if !object["apiVersion"].is_string() => Err("`request.object.apiVersion` must be a string"),
        _ if !object["kind"].is_string() => Err("`request.object.kind` must be a string"),
        _ => Ok(Some(Subject::new(object, old, Reading::Admission))),
    }
}
