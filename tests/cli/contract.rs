//! What programs and manifests rely on. A release may add to these lists, and never take from them.

use std::collections::BTreeSet;

use emqx_policy::Settings;
use emqx_policy::unstable::{SETTING_KEYS, rule_entries};
use serde_json::{Value, json};

use crate::{emqx, piped};

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn rule_names() {
    let released: BTreeSet<&str> = include_str!("rule-names.txt").lines().collect();
    let present: BTreeSet<&str> = rule_entries().iter().map(|rule| rule.name).collect();
    assert_eq!(
        released.difference(&present).count(),
        0,
        "a released rule is gone: {:?}",
        &released - &present
    );
    assert_eq!(present.difference(&released).count(), 0, "add to rule-names.txt: {:?}", &present - &released);
}

#[test]
fn settings() {
    let all = json!({
        "operatorVersion": "2.2.29", "brokerVersion": "5.8.9", "brokerEdition": "ee", "licenseProvided": true,
        "images": {"acme/broker": {"brokerVersion": "5.8", "brokerEdition": "ee"}},
        "enforce": false, "mutate": true, "loadBalancerClass": "example.com/lb", "allowExemptions": true,
        "lookups": ["ConfigMap", "Secret", "EMQX"],
        "rules": {"config-syntax": "error", "zero-replicants": "warning", "unpinned-image": "off"},
    });
    assert_eq!(Settings::from_json(&all).err(), None);
    assert_eq!(BTreeSet::from_iter(keys(&all)), BTreeSet::from(SETTING_KEYS));
    let defaults =
        json!({"licenseProvided": false, "enforce": true, "mutate": false, "allowExemptions": false});
    assert_eq!(Settings::from_json(&defaults), Ok(Settings::default()));
}

#[test]
fn exit_codes() {
    let runs = [
        ("check -", emqx(""), 0),
        ("check -", emqx("  replicantTemplate: {}\n"), 1),
        ("check - --deny-warnings", emqx("  image: emqx/emqx:5.8.9\n"), 1),
        ("check -", "spec: [".into(), 2),
        ("check absent.yaml", String::new(), 2),
        ("check --no-such-flag", String::new(), 2),
        ("conf parse - --broker-version 5.8.9", "a = 1".into(), 0),
        ("conf parse - --broker-version 5.8.9", "a = /b".into(), 1),
        ("conf parse - --broker-version 5.8.9", "include required(\"absent.conf\")".into(), 1),
        ("conf check - --broker-version 5.8.9", "node { cookie = a, data_dir = b }".into(), 0),
        ("conf check - --broker-version 5.8.9", "mqtt.max_inflite = 1".into(), 1),
    ];
    for (arguments, input, code) in runs {
        assert_eq!(piped(arguments, &input).code, code, "{arguments} on {input}");
    }
}

#[test]
fn json_output() {
    const FINDING: [&str; 8] = ["column", "field", "help", "key", "line", "message", "rule", "severity"];
    let report = piped("check - --format json", emqx("  config: {data: mqtt.max_inflite = 1}\n")).json();
    assert_eq!(keys(&report), ["resources"]);
    assert_eq!(keys(&report["resources"][0]), ["allowed", "file", "findings", "kind", "name", "namespace"]);
    assert_eq!(keys(&report["resources"][0]["findings"][0]), FINDING);

    let report = piped(
        "conf check - --broker-version 5.8.9 --format json",
        "node { cookie = a, data_dir = b }, other = 1",
    )
    .json();
    assert_eq!(keys(&report), ["findings", "listeners", "loads"]);
    assert_eq!(keys(&report["findings"][0]), FINDING);
    assert_eq!(report["listeners"]["listeners.tcp.default"], json!({"bind": "0.0.0.0:1883", "enable": true}));
}
