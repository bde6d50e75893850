//! Everything that each rule says about its cases, kept in `snapshots/` so that a change of wording is reviewed.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, panic};

use emqx_policy::unstable::{self, RuleEntry};
use serde_json::Value;

use crate::case::{self, Case};
use crate::host::Host;
use crate::{alone, read_settings, rules, settings_for};

#[test]
fn output_is_as_reviewed() {
    let all_rules = unstable::rule_entries();
    let differs = |rule: &RuleEntry| {
        let cases = case::cases_of(rule.name);
        let output: Vec<String> = cases.iter().map(|case| output(rule, case, &all_rules)).collect();
        // insta prints the difference and panics; going on shows every rule that changed.
        panic::catch_unwind(|| {
            insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
                insta::assert_snapshot!(rule.name, output.join("\n\n"));
            });
        })
        .is_err()
    };
    let changed: Vec<&str> = rules().into_iter().filter(differs).map(|rule| rule.name).collect();
    assert!(changed.is_empty(), "run `make snapshots`, and review what changes for {changed:?}");
}

#[test]
fn every_snapshot_has_its_rule() {
    let names: BTreeSet<&str> = unstable::rule_entries().iter().map(|rule| rule.name).collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules/snapshots");
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let orphans: Vec<String> =
        files.filter(|file| file.strip_suffix(".snap").is_some_and(|name| !names.contains(name))).collect();
    assert!(orphans.is_empty(), "no rule has these snapshots, so delete them: {orphans:?}");
}

/// The case's title, the rule's findings, and the fixes that it makes.
fn output(rule: &RuleEntry, case: &Case, all_rules: &[RuleEntry]) -> String {
    let (object, old, settings) = (case.object(), case.old(), settings_for(rule, case.settings()));
    let found = Host::of(rule, case).findings(&object, old.as_ref(), &settings);
    let (_, fixes) = unstable::fix(&object, old.as_ref(), &read_settings(&alone(rule, &settings, all_rules)));

    let mut lines = vec![format!("# {}", case.case)];
    lines.extend(found.iter().filter(|finding| finding["rule"] == rule.name).map(described));
    lines.extend(fixes.iter().map(|fix| format!("fix of {}: {}", fix.field, fix.summary)));
    lines.join("\n")
}

fn described(finding: &Value) -> String {
    let text = |part: &str| finding[part].as_str().unwrap();
    let key = finding["key"].as_str().map(|key| format!(", key {key}")).unwrap_or_default();
    let line = finding["line"].as_u64().map(|line| format!(", line {line}")).unwrap_or_default();
    let [severity, field, message, help] = ["severity", "field", "message", "help"].map(text);
    format!("{severity} at {field}{key}{line}\n  {message}\n  help: {help}")
}
