//! In a file, a Flux variable may stand for a whole template or list, and so for whatever a rule finds missing.

use crate::report::{Field, Finding, Severity, Step};

/// Takes back what rests on the rest of the resource. What is written wrongly stays an error.
pub(super) fn allow_for(unknown: &[Field], finding: &mut Finding) {
    if finding.stands_alone || !unknown.iter().any(|structure| bears_on(structure, &finding.field)) {
        return;
    }
    finding.fix = None;
    if finding.severity == Severity::Error {
        finding.soften("unless a `${...}` variable supplies what is missing");
    }
}

/// A Service template bears only on itself. The config and the pods bear on everything.
fn bears_on(structure: &Field, field: &Field) -> bool {
    let top = structure.steps().get(1).copied();
    let is_service = matches!(top, Some(Step::Key(key)) if key.ends_with("ServiceTemplate"));
    !is_service || top == field.steps().get(1).copied()
}
