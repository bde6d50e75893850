//! Each rule says what its fixtures expect, in the project's voice.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::case::{self, Expect};
use crate::host::Host;
use crate::{Checked, ensure, for_each_case, rules, settings_for};

#[test]
fn rules_fire_on_their_faults_and_not_on_near_misses() {
    for_each_case(|rule, case| {
        let settings = settings_for(rule, case.settings());
        let all = Host::of(rule, case).findings(&case.object(), case.old().as_ref(), &settings);
        let own: Vec<&Value> = all.iter().filter(|finding| finding["rule"] == rule.name).collect();
        let severity = if case.expect == Expect::Error { "error" } else { "warning" };
        let is_as_expected =
            own.len() == case.count() && own.iter().all(|finding| finding["severity"] == severity);
        ensure(is_as_expected, || {
            format!("expected {} of {:?}, got {}", case.count(), case.expect, Value::from(all.clone()))
        })?;

        let words = |finding: &Value| {
            ["field", "key", "message", "help"]
                .map(|part| finding[part].as_str().unwrap_or_default())
                .join(" ")
        };
        let said: String = own.iter().map(|finding| words(finding)).collect();
        case.says
            .iter()
            .try_for_each(|word| ensure(said.contains(word), || format!("`{word}` is not in: {said}")))?;
        let all_said: String = all.iter().map(words).collect();
        case.hides.iter().try_for_each(|secret| {
            ensure(!all_said.contains(secret), || format!("`{secret}` is in: {all_said}"))
        })?;
        own.iter().try_for_each(|finding| is_well_worded(finding))
    });
}

fn is_well_worded(finding: &Value) -> Checked {
    ["message", "help"].iter().try_for_each(|part| {
        let text = finding[part].as_str().unwrap_or_default();
        let mut letters = text.chars();
        // Names such as EMQX, Kubernetes and Enterprise keep their capitals.
        let is_name = ["Kubernetes", "Enterprise", "Kustomize"].iter().any(|name| text.starts_with(name));
        let is_capitalised =
            letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_lowercase);
        let is_plain =
            !text.is_empty() && !text.ends_with('.') && !text.contains('\n') && (is_name || !is_capitalised);
        ensure(is_plain, || format!("a {part} is one line in lower case with no final stop: {text:?}"))
    })
}

#[test]
fn every_rule_has_a_fault_and_a_near_miss() {
    for rule in rules() {
        let cases = case::cases_of(rule.name);
        assert!(cases.iter().any(|case| case.expect != Expect::None), "{} has no case that fires", rule.name);
        assert!(cases.iter().any(|case| case.expect == Expect::None), "{} has no near miss", rule.name);
    }
}

#[test]
fn rules_and_fixture_files_pair_up() {
    let entries = emqx_policy::unstable::rule_entries();
    let expected: BTreeSet<_> = entries.iter().map(|rule| case::fixture_path(rule.name)).collect();
    assert_eq!(expected.len(), entries.len(), "two rules share a name");
    let folder = case::fixture_path("any").with_file_name("");
    let present: BTreeSet<_> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(
        present.symmetric_difference(&expected).collect::<Vec<_>>(),
        Vec::<&std::path::PathBuf>::new()
    );
}

#[test]
fn no_stored_resource_is_trapped() {
    for_each_case(|rule, case| {
        let mut settings = settings_for(rule, case.settings());
        settings["mutate"] = true.into();
        let (stored, mut annotated) = (case.object(), case.object());
        annotated["metadata"]["annotations"] = serde_json::json!({"example.com/touched": "yes"});
        let verdict = crate::review(&annotated, Some(&stored), &settings);
        ensure(verdict.allowed && verdict.mutated_object.is_none(), || {
            format!("annotating it gives {verdict:?}")
        })
    });
}
