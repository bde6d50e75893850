//! On an update only new errors deny, so that a running cluster can always be annotated, scaled and mended.

use std::collections::BTreeSet;

use super::evaluation::Evaluation;
use crate::report::{Finding, Severity};

/// The identities of the stored resource's findings.
#[derive(Default)]
pub(super) struct OldFindings {
    errors: BTreeSet<String>,
    warnings: BTreeSet<String>,
}

impl OldFindings {
    pub(super) fn of(findings: &[Finding]) -> Self {
        let mut old = Self::default();
        for finding in findings {
            let set = if finding.severity == Severity::Error { &mut old.errors } else { &mut old.warnings };
            set.insert(finding.identity());
        }
        old
    }
}

/// A warning that has become an error, as when a floating tag is pinned, counts as new.
pub(super) fn soften_old_errors(findings: &mut [Finding], evaluation: &Evaluation) {
    for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
        let old_errors = &evaluation.old_findings().errors;
        if !old_errors.is_empty() && old_errors.contains(&finding.identity()) {
            finding.soften("already there before this update");
        }
    }
}

pub(super) fn was_found_before(finding: &Finding, evaluation: &Evaluation) -> bool {
    let (old, identity) = (evaluation.old_findings(), finding.identity());
    old.errors.contains(&identity) || old.warnings.contains(&identity)
}
