//! The order of keys changes neither what is found, nor what a finding points at, nor what a fix does.
//!
//! A resource's keys are sorted when it is read as JSON, so its order can reach only the code that works on the file.

use emqx_policy::{Finding, unstable};
use proptest::prelude::*;
use proptest::sample::subsequence;
use serde_json::Value;
use serde_norway::Value as Ordered;

use crate::inputs;
use crate::invariants::{Releases, admit};

/// Each finding, with the words of the line that it points at instead of that line's number.
fn located<'f>(findings: impl IntoIterator<Item = &'f Finding>, text: &str) -> Vec<String> {
    let describe = |finding: &Finding| {
        let line = finding.line.map(|line| text.lines().nth(line - 1).unwrap().trim_end_matches(','));
        let Finding { severity, rule, key, column, message, .. } = finding;
        format!("{severity} {rule} {} {key:?} at {line:?}:{column:?}: {message}", finding.field())
    };
    let mut described: Vec<String> = findings.into_iter().map(describe).collect();
    described.sort();
    described
}

fn found_in_config(lines: &[&str], releases: Releases) -> Vec<String> {
    let text = lines.join("\n") + "\n";
    let findings = admit(&releases.resource(&text, &[]), None, &releases.settings()).findings;
    // A parser stops at its first error, whichever that is.
    let (stops, others): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| finding.rule == "operator-cannot-parse-config");
    let stops = stops.iter().map(|finding| format!("{} {}", finding.severity, finding.rule));
    stops.chain(located(others, &text)).collect()
}

/// As JSON, each key has a line to itself, which reads the same wherever it stands.
fn found_in_file(resource: &Ordered) -> Vec<String> {
    let text = serde_json::to_string_pretty(resource).unwrap();
    located(&unstable::check_file(&text, false), &text)
}

/// What the file means once it is fixed, and how many fixes that took.
fn fixed(resource: &Ordered) -> (Value, usize) {
    let (text, count) = unstable::fix_file(&serde_norway::to_string(resource).unwrap());
    (serde_norway::from_str(&text).unwrap(), count)
}

fn sorted(value: &Value) -> Ordered {
    serde_norway::to_value(value).unwrap()
}

/// With the keys of each object reversed, and then rotated.
fn reordered(value: &Value, rotation: usize) -> Ordered {
    reordered_after(0, value, rotation)
}

fn reordered_after(kept: usize, value: &Value, rotation: usize) -> Ordered {
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> =
                fields.iter().map(|(key, value)| (key.as_str().into(), reordered(value, rotation))).collect();
            if let Some(moved) = fields.get_mut(kept..).filter(|moved| !moved.is_empty()) {
                moved.reverse();
                moved.rotate_left(rotation % moved.len());
            }
            Ordered::Mapping(fields.into_iter().collect())
        }
        // A finding about an item points at its first key, so that one stays.
        Value::Array(items) => items.iter().map(|item| reordered_after(1, item, rotation)).collect(),
        scalar => sorted(scalar),
    }
}

/// The fixtures' resources that give something to compare.
fn resources(is_wanted: fn(&Ordered) -> bool) -> impl Strategy<Value = Value> {
    inputs::fixture()
        .prop_map(|mut payload| payload["request"]["object"].take())
        .prop_filter("there is nothing to compare", move |object| is_wanted(&sorted(object)))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn findings_in_a_config(lines in subsequence(inputs::SETTINGS, 2..8).prop_shuffle(), releases in inputs::releases()) {
        let reversed: Vec<&str> = lines.iter().rev().copied().collect();
        prop_assert_eq!(found_in_config(&lines, releases), found_in_config(&reversed, releases));
    }

    #[test]
    fn findings_in_a_file(object in resources(|it| !found_in_file(it).is_empty()), rotation in 0..6_usize) {
        prop_assert_eq!(found_in_file(&reordered(&object, rotation)), found_in_file(&sorted(&object)));
    }

    #[test]
    fn fixes_to_a_file(object in resources(|it| fixed(it).1 > 0), rotation in 0..6_usize) {
        prop_assert_eq!(fixed(&reordered(&object, rotation)), fixed(&sorted(&object)));
    }
}
