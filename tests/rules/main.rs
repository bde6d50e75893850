//! One harness for every rule: its fixtures, its fix and its page. `RULE=<name>` runs it for one rule.

mod case;
mod findings;
mod fixes;
mod host;
mod module;
mod pages;
mod snapshots;

use emqx_policy::unstable::{RuleEntry, rule_entries};
use emqx_policy::{Settings, Verdict};
use serde_json::Value;

/// What went wrong with one case.
type Checked = Result<(), String>;

fn rules() -> Vec<RuleEntry> {
    let only = std::env::var("RULE").ok();
    let rules: Vec<_> = rule_entries()
        .into_iter()
        .filter(|rule| only.as_ref().is_none_or(|only| only == rule.name))
        .collect();
    assert!(!rules.is_empty(), "no rule is named {only:?}");
    rules
}

/// Runs a check over every case of every rule, and reports all that fail rather than the first.
fn for_each_case(check: impl Fn(&RuleEntry, &case::Case) -> Checked) {
    let mut failures = Vec::new();
    for rule in rules() {
        for case in case::cases_of(rule.name) {
            failures
                .extend(check(&rule, &case).err().map(|why| format!("{}: {}: {why}", rule.name, case.case)));
        }
    }
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}

fn ensure(holds: bool, why: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(why()) }
}

/// A case's settings, with its rule turned on if that is a guardrail.
fn settings_for(rule: &RuleEntry, mut settings: Value) -> Value {
    if rule.is_opt_in && settings["rules"][rule.name].is_null() {
        settings["rules"][rule.name] = "error".into();
    }
    settings
}

/// The settings with every other rule off, so that only this rule's fix is made.
fn alone(rule: &RuleEntry, settings: &Value, others: &[RuleEntry]) -> Value {
    let mut settings = settings.clone();
    others
        .iter()
        .filter(|other| other.name != rule.name)
        .for_each(|other| settings["rules"][other.name] = "off".into());
    settings
}

fn read_settings(settings: &Value) -> Settings {
    Settings::from_json(settings).expect("a case's settings are valid")
}

fn review(object: &Value, old: Option<&Value>, settings: &Value) -> Verdict {
    emqx_policy::review(&case::request(object, old), &read_settings(settings))
}
