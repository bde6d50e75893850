//! Makes fixes on the resource's own JSON, so that unknown fields, comments and layout survive.

use std::cmp::Reverse;

use serde_json::Value;

use crate::report::{AppliedFix, Edit, Field, Finding, Span, Step};
use crate::sorting::sorted;

/// A copy of the object with the findings' fixes made; `None` if none could be.
///
/// A fix is made whole or not at all. One that touches text that another has already claimed waits for the next round.
pub(super) fn apply(object: &Value, findings: &[&Finding]) -> Option<(Value, Vec<AppliedFix>)> {
    let mut splices: Vec<(&Field, Span, &str)> = Vec::new();
    let (mut others, mut applied) = (Vec::new(), Vec::new());
    for finding in findings {
        let Some(fix) = &finding.fix else { continue };
        let is_possible = |edit: &Edit| match edit {
            Edit::Set(field, _) | Edit::Remove(field) => value_at(object, field).is_some(),
            Edit::AppendLine(field, _) => {
                value_at(object, field).is_some_and(|value| value.is_null() || value.is_string())
            }
            Edit::Splice(field, span, _) => {
                let overlaps = |other: Span| span.start() <= other.end() && other.start() <= span.end();
                value_at(object, field)
                    .and_then(Value::as_str)
                    .is_some_and(|text| text.get(span.range()).is_some())
                    && !splices.iter().any(|&(claimed, other, _)| overlaps(other) && claimed == field)
            }
        };
        if !fix.edits.iter().all(is_possible) {
            continue;
        }
        for edit in &fix.edits {
            match edit {
                Edit::Splice(field, span, text) => splices.push((field, *span, text)),
                _ => others.push(edit),
            }
        }
        applied.push(AppliedFix {
            rule: finding.rule,
            field: finding.field(),
            summary: fix.summary.to_string(),
        });
    }
    if applied.is_empty() {
        return None;
    }
    let mut edited = object.clone();
    // From the end backwards, so that the spans of those still to come stay true.
    for (field, span, replacement) in sorted(splices, |one, other| other.1.cmp(&one.1)) {
        if let Some(Value::String(text)) = field.place_in(&mut edited) {
            text.replace_range(span.range(), replacement);
        }
    }
    // Likewise items are removed last, and from the end of their list.
    let rank = |edit: &Edit| removed_item(edit).map(Reverse);
    for edit in sorted(others, |one, other| rank(one).cmp(&rank(other))) {
        make(&mut edited, edit);
    }
    (edited != *object).then_some((edited, applied))
}

fn removed_item(edit: &Edit) -> Option<usize> {
    let Edit::Remove(field) = edit else { return None };
    if let (_, Step::Item { index, .. }) = field.split_last()? { Some(*index) } else { None }
}

/// A copy of the object with one field set.
pub(super) fn with_value(object: &Value, field: &Field, value: Value) -> Value {
    let mut edited = object.clone();
    make(&mut edited, &Edit::Set(field.clone(), value));
    edited
}

fn make(object: &mut Value, edit: &Edit) -> Option<()> {
    match edit {
        Edit::Set(field, value) => *field.place_in(object)? = value.clone(),
        Edit::AppendLine(field, line) => {
            let slot = field.place_in(object)?;
            let text = slot.as_str().unwrap_or_default();
            let separator = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            *slot = format!("{text}{separator}{line}\n").into();
        }
        Edit::Remove(field) => {
            let (parent, last) = field.split_last()?;
            match (last, parent.place_in(object)?) {
                (Step::Key(key), Value::Object(fields)) => fields.remove(&**key),
                (&Step::Item { index, .. }, Value::Array(items)) if index < items.len() => {
                    Some(items.remove(index))
                }
                _ => None,
            };
        }
        Edit::Splice(..) => {}
    }
    Some(())
}

/// The value at a field, or null if it can be made; `None` if an ill-typed value lies on the way, which is never replaced.
pub(super) fn value_at<'v>(object: &'v Value, field: &Field) -> Option<&'v Value> {
    field.steps().into_iter().try_fold(object, |value, step| match step {
        Step::Key(key) => (value.is_object() || value.is_null()).then(|| &value[&**key]),
        Step::Item { index, .. } => value.get(index),
        Step::Into(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::report::Fix;

    /// The object after one round in which each edit is a fix of its own.
    fn after(object: Value, edits: Vec<Edit>) -> Value {
        let finding =
            |edit| Finding::error(&Field::default(), "", "").with_fix(Fix::for_files("", vec![edit]));
        let findings: Vec<Finding> = edits.into_iter().map(finding).collect();
        apply(&object, &findings.iter().collect::<Vec<_>>()).map_or(Value::Null, |(edited, _)| edited)
    }

    fn splice(key: &'static str, start: usize, end: usize) -> Edit {
        Edit::Splice(Field::at(key), Span::new(start, end), "_".into())
    }

    #[test]
    fn a_splice_waits_only_if_it_touches_an_earlier_one_in_the_same_text() {
        let after = |second| after(json!({"a": "0123456", "b": "0123456"}), vec![splice("a", 2, 4), second]);
        for touching in [splice("a", 3, 5), splice("a", 4, 5), splice("a", 1, 2), splice("a", 5, 9)] {
            assert_eq!(after(touching)["a"], "01_456");
        }
        assert_eq!(after(splice("a", 0, 1))["a"], "_1_456");
        assert_eq!(after(splice("a", 5, 6))["a"], "01_4_6");
        assert_eq!(after(splice("b", 2, 4)), json!({"a": "01_456", "b": "01_456"}));
    }

    #[test]
    fn items_are_removed_by_the_positions_that_they_had() {
        let item = |index| Edit::Remove(Field::at("a").item(index, &Value::Null));
        assert_eq!(after(json!({"a": [0, 1, 2, 3]}), vec![item(0), item(2)]), json!({"a": [1, 3]}));
        assert_eq!(after(json!({"a": [0, 1]}), vec![item(1), item(1)]), json!({"a": [0]}));
    }
}
