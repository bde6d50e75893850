//! The annotations by which a resource is exempt from a rule.

use serde_json::Value;

use crate::report::Finding;
use crate::rules::{self, Rule};
use crate::settings::Settings;

pub(super) fn is_exempt(finding: &Finding, object: &Value, settings: &Settings) -> bool {
    let Some(annotations) = object["metadata"]["annotations"].as_object() else { return false };
    let reason = annotations.get(&[Rule::IGNORE_PREFIX, finding.rule].concat()).and_then(Value::as_str);
    // An undo is a change too, so a rule about changes can always be overridden.
    let may_be_ignored =
        |rule: &Rule| !rule.protects_operator && (settings.allow_exemptions || rule.is_about_a_change());
    reason.is_some_and(|reason| !reason.trim().is_empty())
        && rules::named(finding.rule).is_some_and(may_be_ignored)
}
