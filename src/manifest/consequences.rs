//! Leaves out the findings that only follow from another one, so that one fault is one finding.
//!
//! A warning never hides an error, so the verdict stays the cluster's.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::crd::Intended;
use super::duplicates;
use crate::report::{Finding, Fingerprint, Severity};
use crate::rules::fields::{CONFLICTING_FIELDS, FIELD_TYPE, FIELD_VALUE, REQUIRED_FIELD, UNKNOWN_FIELD};

/// A field that the CRD refuses is not judged again by another rule.
pub(super) fn drop_those_of_refused_fields(findings: &mut Vec<Finding>) {
    let is_refusal = |finding: &Finding| {
        [FIELD_TYPE, FIELD_VALUE, REQUIRED_FIELD, CONFLICTING_FIELDS].contains(&finding.rule)
            && !duplicates::is_duplicate(finding)
    };
    let refused: BTreeSet<(String, Severity)> = findings
        .iter()
        .filter(|finding| is_refusal(finding))
        .map(|finding| (finding.field(), finding.severity))
        .collect();
    if refused.is_empty() {
        return;
    }
    let is_explained = |finding: &Finding| {
        [finding.severity, Severity::Error]
            .iter()
            .any(|&severity| refused.contains(&(finding.field(), severity)))
    };
    // What is wrong inside the config is another fault than what is wrong with its field.
    findings.retain(|finding| {
        is_refusal(finding)
            || finding.rule == UNKNOWN_FIELD
            || finding.key.is_some()
            || !is_explained(finding)
    });
}

/// What follows from a misspelt or misplaced field being pruned is left out: whatever `judge` no longer finds
/// once the field is where it was meant to be.
pub(super) fn drop_those_of_pruned_fields(
    findings: &mut Vec<Finding>,
    mut intended: BTreeMap<Fingerprint, Intended>,
    mut object: Value,
    judge: impl FnOnce(Value) -> Vec<Finding>,
) {
    let unknown = findings.iter().filter(|finding| finding.rule == UNKNOWN_FIELD);
    let moves: Vec<_> = unknown
        .filter_map(|finding| Some((finding.severity, intended.remove(&finding.address())?)))
        .collect();
    let Some(gravest) = moves.iter().map(|(severity, _)| *severity).max() else { return };
    for (_, intended) in moves.into_iter().filter(|(severity, _)| *severity == gravest) {
        put(&mut object, intended);
    }
    let remaining: BTreeSet<Fingerprint> = judge(object).iter().map(Finding::address).collect();
    findings.retain(|finding| {
        [UNKNOWN_FIELD, FIELD_TYPE, FIELD_VALUE].contains(&finding.rule)
            || finding.severity > gravest
            || remaining.contains(&finding.address())
    });
}

/// Does nothing if the place is taken.
fn put(object: &mut Value, Intended { field, value }: Intended) {
    if let Some(place) = field.place_in(object).filter(|place| place.is_null()) {
        *place = value;
    }
}
