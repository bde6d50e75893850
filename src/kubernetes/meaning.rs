//! Comparing two revisions of a field. The operator's own write adds empty objects, drops zeros and respells
//! quantities, and none of that is a change.

use serde_json::Value;

use super::{Part, Quantity, Reading};

pub(crate) fn same_meaning(a: &Value, b: &Value) -> bool {
    same(a, b, false, Reading::Admission)
}

/// The same, where a value that is left to Flux may be anything. The values beside it still count.
pub(crate) fn may_be_the_same(a: &Part, b: &Part) -> bool {
    same(a.json, b.json, false, b.reading)
}

/// The fields of a pod that Go holds by pointer, so that a zero or an empty object is not the same as nothing.
const KEPT_WHEN_EMPTY: [&str; 21] = [
    "affinity",
    "allowPrivilegeEscalation",
    "capabilities",
    "defaultMode",
    "fsGroup",
    "labelSelector",
    "lifecycle",
    "mode",
    "namespaceSelector",
    "nodeAffinity",
    "optional",
    "podAffinity",
    "podAntiAffinity",
    "privileged",
    "readOnlyRootFilesystem",
    "runAsGroup",
    "runAsNonRoot",
    "runAsUser",
    "seLinuxOptions",
    "securityContext",
    "tolerationSeconds",
];

/// Whether a patch from one revision of a pod's fields to the next leaves the stored pod template as it is. Writing
/// out what the API server has filled in does. Taking that out again does not, since the patch deletes it.
pub(crate) fn leaves_pod_unchanged(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| leaves_pod_unchanged(a, b))
        }
        (Value::Object(_), Value::Object(_)) => keys_of(before, after).all(|key| {
            let (a, b) = (&before[key], &after[key]);
            match key {
                _ if a.is_null() && is_filled_in(key, b, after) => true,
                _ if a.is_null() != b.is_null() && KEPT_WHEN_EMPTY.contains(&key) => false,
                // The CRD fills this in for both.
                "protocol" => a == b || [a, b].iter().all(|it| it.is_null() || *it == "TCP"),
                // Go writes an amount of zero as a string, so the patch keeps it.
                "resources" if amounts_in(a) != amounts_in(b) => false,
                "resources" | "sizeLimit" => same(a, b, true, Reading::Admission),
                "divisor" => Quantity::amount(a).unwrap_or(0.0) == Quantity::amount(b).unwrap_or(0.0),
                // The patch drops an empty value, even in a map.
                "labels" | "annotations" | "nodeSelector" | "matchLabels" => same_meaning(a, b),
                _ => leaves_pod_unchanged(a, b),
            }
        }),
        _ => same_meaning(before, after),
    }
}

fn amounts_in(resources: &Value) -> usize {
    let amounts = ["requests", "limits"].into_iter().filter_map(|key| resources[key].as_object());
    amounts.flatten().filter(|(_, amount)| !amount.is_null()).count()
}

/// Whether the API server would give a field of a pod this value.
fn is_filled_in(key: &str, value: &Value, holder: &Value) -> bool {
    match key {
        "timeoutSeconds" | "successThreshold" => value == 1,
        "failureThreshold" => value == 3,
        "periodSeconds" => value == 10,
        "defaultMode" => value == 0o644,
        "expirationSeconds" => value == 3600,
        "scheme" => value == "HTTP",
        "path" => value == "/",
        "apiVersion" => value == "v1",
        "terminationMessagePath" => value == "/dev/termination-log",
        "terminationMessagePolicy" => value == "File",
        "imagePullPolicy" => holder["image"].as_str().is_some_and(|image| value == pull_policy_of(image)),
        _ => false,
    }
}

fn pull_policy_of(image: &str) -> &'static str {
    let name = image.rsplit('/').next().unwrap_or(image);
    let is_latest = name.split('@').next().is_some_and(|tagged| tagged.ends_with(":latest"));
    if is_latest || !name.contains(':') { "Always" } else { "IfNotPresent" }
}

fn keys_of<'v>(a: &'v Value, b: &'v Value) -> impl Iterator<Item = &'v str> {
    let keys =
        |value: &'v Value| value.as_object().into_iter().flat_map(|object| object.keys()).map(String::as_str);
    keys(a).chain(keys(b).filter(move |key| a.get(key).is_none()))
}

fn same(a: &Value, b: &Value, holds_quantities: bool, reading: Reading) -> bool {
    let is_unknown = |value: &Value| value.as_str().is_some_and(|text| reading.is_left_to_flux(text));
    match (a, b) {
        _ if is_unknown(a) || is_unknown(b) => true,
        (Value::Object(_), Value::Object(_) | Value::Null) | (Value::Null, Value::Object(_)) => keys_of(a, b)
            .all(|key| {
                same(&a[key], &b[key], holds_quantities || matches!(key, "resources" | "sizeLimit"), reading)
            }),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b, holds_quantities, reading))
        }
        (Value::Null, other) | (other, Value::Null) => {
            other.is_null()
                || other == false
                || other == 0
                || other == ""
                || other.as_array().is_some_and(Vec::is_empty)
        }
        _ => {
            a == b
                || holds_quantities
                    && Quantity::amount(a).is_some_and(|amount| Quantity::amount(b) == Some(amount))
        }
    }
}
