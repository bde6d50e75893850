//! One harness for every rule: its fixtures, its fix and its page. `RULE=<name>` runs it for one rule.

mod case;
mod findings;
mod fixes;
mod module;
mod pages;
mod snapshots;

use std::io::Write;
use std::process::{Command, Stdio};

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

/// What judges a resource.
#[derive(Clone, Copy)]
enum Host {
    Admission,
    Cli { flux: bool },
}

impl Host {
    fn of(rule: &RuleEntry, case: &case::Case) -> Self {
        if case.file || rule.is_file_only { Self::Cli { flux: case.flux } } else { Self::Admission }
    }
}

/// The findings of all rules as JSON.
fn findings(object: &Value, old: Option<&Value>, settings: &Value, host: Host) -> Vec<Value> {
    let Host::Cli { flux } = host else {
        return review(object, old, settings)
            .findings
            .iter()
            .map(|finding| serde_json::json!(finding))
            .collect();
    };
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
    command.args(["check", "-", "--format", "json"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    command.args(flux.then_some("--flux"));
    for (flag, json) in [("--settings", Some(settings)), ("--old", old)] {
        let Some(json) = json else { continue };
        let path = folder.path().join(format!("{}.json", &flag[2..]));
        std::fs::write(&path, json.to_string()).expect("a temporary file");
        command.arg(flag).arg(path);
    }
    let mut child = command.spawn().expect("the CLI starts");
    child
        .stdin
        .take()
        .expect("a pipe")
        .write_all(object.to_string().as_bytes())
        .expect("the CLI reads its input");
    let report: Value = serde_json::from_slice(&child.wait_with_output().expect("the CLI ends").stdout)
        .expect("a JSON report");
    report["resources"][0]["findings"].as_array().expect("a list of findings").clone()
}
