//! On an update only new errors deny, so that a running cluster can always be annotated, scaled and mended.

use std::collections::BTreeSet;

use serde_json::Value;

use super::evaluation::Evaluation;
use crate::report::{Field, Finding, Severity};
use crate::resource::{Reading, Resource};
use crate::rules;

/// What the stored resource had.
#[derive(Default)]
pub(super) struct OldFindings {
    error_identities: BTreeSet<String>,
    warning_identities: BTreeSet<String>,
    /// The field and the config key of each error.
    error_places: Vec<(Field, Option<String>)>,
}

impl OldFindings {
    pub(super) fn of(findings: Vec<Finding>) -> Self {
        let mut old = Self::default();
        for finding in findings {
            if finding.severity == Severity::Error {
                old.error_identities.insert(finding.identity());
                old.error_places.push((finding.field, finding.key));
            } else {
                old.warning_identities.insert(finding.identity());
            }
        }
        old
    }
}

/// A warning that has become an error, as when a floating tag is pinned, counts as new.
pub(super) fn soften_old_errors(
    findings: &mut [Finding],
    object: &Value,
    reading: Reading,
    evaluation: &Evaluation,
) {
    if findings.iter().all(|finding| finding.severity != Severity::Error) {
        return;
    }
    let old_errors = &evaluation.old_findings().error_identities;
    let kept_lines = kept_lines(object, reading, evaluation);
    for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
        // A syntax error has a subject, its text, and is old only if all of that is.
        let is_on_kept_line = finding.subject.is_none()
            && finding.line.is_some_and(|line| kept_lines.get(line - 1) == Some(&true));
        if is_on_kept_line || !old_errors.is_empty() && old_errors.contains(&finding.identity()) {
            finding.soften("already there before this update");
        }
    }
}

/// A stored config that does not parse has no findings to compare with. For each line of the new config, this tells
/// whether that one had it too, so that mending the syntax is not denied for the faults that it uncovers.
fn kept_lines(object: &Value, reading: Reading, evaluation: &Evaluation) -> Vec<bool> {
    let (Some(old_text), Some(Resource::Emqx(emqx))) =
        (evaluation.unreadable_old_config(), Resource::of(object, reading))
    else {
        return Vec::new();
    };
    let mut old_lines = BTreeSet::new();
    old_lines.extend(old_text.lines().map(|line| line.trim().to_owned()));
    emqx.config()
        .json
        .as_str()
        .unwrap_or_default()
        .lines()
        .map(|line| old_lines.contains(line.trim()))
        .collect()
}

/// Whether a rule about changes objects to one that mends a stored error. What was refused never took effect.
pub(super) fn is_a_cure(finding: &Finding, evaluation: &Evaluation) -> bool {
    let may_be = finding.severity == Severity::Error
        && rules::named(finding.rule).is_some_and(|rule| rule.is_about_a_change() && !rule.protects_operator);
    let is_mended = |(field, key): &(Field, Option<String>)| {
        *key == finding.key && field.steps().starts_with(&finding.field.steps())
    };
    may_be && evaluation.old_findings().error_places.iter().any(is_mended)
}

pub(super) fn was_found_before(finding: &Finding, evaluation: &Evaluation) -> bool {
    let (old, identity) = (evaluation.old_findings(), finding.identity());
    old.error_identities.contains(&identity) || old.warning_identities.contains(&identity)
}
