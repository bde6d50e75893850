//! `tests/fixtures/broker/verdicts.jsonl`: model-written configs, each with the answer of one build's own checker.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{broker, first_fatal};
use crate::broker::{Bind, Boot, Broker, Builds, Tables, Variable, boot};
use crate::hocon::{self, Dialect, Options, Route};
use crate::report::Certainty;
use crate::settings::Releases;

#[derive(Deserialize)]
struct Case {
    name: String,
    version: String,
    edition: String,
    config: String,
    env: BTreeMap<String, String>,
    ok: bool,
    listeners: Option<BTreeMap<String, Value>>,
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("../../../tests/fixtures/broker/verdicts.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
}

impl Case {
    fn broker(&self) -> Broker {
        broker(&self.version, &self.edition)
    }

    fn boot(&self, broker: &Broker) -> Option<Boot> {
        let options = Options::new(Dialect::of(self.broker().candidates().last), Route::File);
        let env: Vec<Variable> =
            self.env.iter().map(|(name, value)| Variable::new(name, Some(value), None)).collect();
        Some(boot(broker, hocon::parse(&self.config, options).ok()?.root, &env, &mut {
            hocon::Budget::WHOLE
        }))
    }
}

#[test]
fn configs_that_load_are_accepted_with_the_same_listeners() {
    let mut wrong = Vec::new();
    for case in cases().filter(|case| case.ok) {
        let boot = case.boot(&case.broker()).expect(&case.name);
        let listeners = boot.listeners.iter().map(|listener| {
            let bind = (listener.bind != Bind::Missing).then(|| listener.bind.to_string());
            (listener.key(), json!({"bind": bind, "enable": listener.enabled == Certainty::Always}))
        });
        if let Some(fault) = first_fatal(&boot.faults) {
            wrong.push(format!("{}: {} {:?}", case.name, fault.key, fault.kind));
        } else if Some(listeners.collect()) != case.listeners {
            wrong.push(format!("{}: other listeners", case.name));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn configs_that_fail_are_refused() {
    let is_accepted =
        |case: &Case| case.boot(&case.broker()).is_some_and(|boot| first_fatal(&boot.faults).is_none());
    let missed: Vec<String> =
        cases().filter(|case| !case.ok && is_accepted(case)).map(|case| case.name).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn judging_all_builds_at_once_never_blames_one_that_loads_the_config() {
    let any_release = Broker::stated(Releases::ALL, None);
    assert_eq!(Tables::of(&any_release).builds, Builds::ALL);
    let mut wrong = Vec::new();
    for case in cases().filter(|case| case.ok) {
        let build = Tables::of(&case.broker()).builds;
        let faults = case.boot(&any_release).expect(&case.name).faults;
        let blaming = faults.iter().filter(|fault| fault.kind.is_fatal() && fault.builds.meets(build));
        wrong.extend(blaming.map(|fault| format!("{}: {} {:?}", case.name, fault.key, fault.kind)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
