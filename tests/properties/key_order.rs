//! A verdict does not depend on the order of keys.

use emqx_policy::{Finding, unstable};
use proptest::prelude::*;
use proptest::sample::subsequence;
use serde_json::Value;

use crate::inputs;
use crate::invariants::{Releases, admit};

/// What is found, without where in the text.
fn identities(findings: &[Finding]) -> Vec<String> {
    let identity = |finding: &Finding| {
        // A parser stops at its first error, whichever that is.
        let key = finding.key.as_ref().filter(|_| finding.rule != "operator-cannot-parse-config");
        format!("{} {} {} {key:?}", finding.severity, finding.rule, finding.field())
    };
    let mut identities: Vec<String> = findings.iter().map(identity).collect();
    identities.sort();
    identities
}

fn found(lines: &[&str], releases: Releases) -> Vec<String> {
    identities(
        &admit(&releases.resource(&(lines.join("\n") + "\n"), &[]), None, &releases.settings()).findings,
    )
}

/// JSON text with the keys of each object reversed, and then rotated.
fn reordered(value: &Value, rotation: usize) -> String {
    match value {
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| {
                format!("{}: {}", Value::from(key.as_str()), reordered(value, rotation))
            };
            let mut fields: Vec<String> = fields.iter().rev().map(field).collect();
            let by = rotation % fields.len().max(1);
            fields.rotate_left(by);
            format!("{{{}}}", fields.join(", "))
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(|item| reordered(item, rotation)).collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.to_string(),
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn in_the_config(lines in subsequence(inputs::SETTINGS, 0..8).prop_shuffle(), releases in inputs::releases()) {
        let mut sorted = lines.clone();
        sorted.sort_unstable();
        prop_assert_eq!(found(&lines, releases), found(&sorted, releases));
    }

    #[test]
    fn in_the_resource(payload in inputs::fixture(), rotation in 0..6_usize) {
        let object = &payload["request"]["object"];
        let found = |text: String| identities(&unstable::check_file(&text, false));
        prop_assert_eq!(found(reordered(object, rotation)), found(object.to_string()));
    }
}
