//! One fault, one finding. A field that the CRD refuses is not judged again by another rule, and one that is
//! misspelt or misplaced is not also reported as missing.

use std::collections::BTreeMap;

use serde_json::Value;

use super::duplicates;
use crate::report::{Field, Finding, Severity, Step};
use crate::rules::file::{CONFLICTING_FIELDS, FIELD_TYPE, FIELD_VALUE, REQUIRED_FIELD, UNKNOWN_FIELD};

/// `intended` tells, by the identity of an unknown field's finding, where that field was meant to be.
pub(super) fn remove(findings: &mut Vec<Finding>, intended: &BTreeMap<String, Field>, object: &Value) {
    let (mut refused, mut supplied) = (Explained::default(), Explained::default());
    for finding in findings.iter() {
        if is_refusal(finding) {
            refused.add(finding.field(), finding.severity);
        } else if finding.rule == UNKNOWN_FIELD
            && let Some(field) = intended.get(&finding.identity())
        {
            absent_parts(field, object).into_iter().for_each(|absent| supplied.add(absent, finding.severity));
        }
    }
    findings.retain(|finding| match finding.rule {
        UNKNOWN_FIELD => true,
        _ if is_refusal(finding) => !supplied.covers(finding),
        // What is wrong inside the config is another fault than what is wrong with its field.
        _ => finding.key.is_some() || !refused.covers(finding) && !supplied.covers(finding),
    });
}

fn is_refusal(finding: &Finding) -> bool {
    [FIELD_TYPE, FIELD_VALUE, REQUIRED_FIELD, CONFLICTING_FIELDS].contains(&finding.rule)
        && !duplicates::is_duplicate(finding)
}

/// Fields that a finding accounts for, each with the gravest such finding's severity.
#[derive(Default)]
struct Explained(BTreeMap<String, Severity>);

impl Explained {
    fn add(&mut self, field: String, severity: Severity) {
        let gravest = self.0.entry(field).or_insert(severity);
        *gravest = severity.max(*gravest);
    }

    /// A warning never hides an error, so the verdict stays the cluster's.
    fn covers(&self, finding: &Finding) -> bool {
        !self.0.is_empty()
            && self.0.get(&finding.field()).is_some_and(|&severity| severity >= finding.severity)
    }
}

/// The field and the objects above it, as far as the resource lacks them.
fn absent_parts(field: &Field, object: &Value) -> Vec<String> {
    let (mut part, mut value, mut absent) = (Field::default(), object, Vec::new());
    for step in field.steps() {
        (part, value) = match step {
            Step::Key(key) => (part.key(key.clone()), &value[key.as_ref()]),
            Step::Item { index, .. } => (part.item(*index, None), &value[*index]),
        };
        absent.extend(value.is_null().then(|| part.to_string()));
    }
    absent
}
