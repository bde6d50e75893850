//! On an update only new errors deny.

use std::fs;

use emqx_policy::Severity;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::requests::{MISSPELT, create, emqx, update, with};

#[test]
fn an_old_error_becomes_a_warning_that_says_so_wherever_it_moves() {
    let verdict = update(emqx(MISSPELT), emqx(&format!("log.console.level = info\n{MISSPELT}")), json!({}));
    assert!(verdict.allowed);
    assert_eq!(verdict.findings[0].line, Some(2));
    assert!(verdict.warnings()[0].contains("already there before this update"), "{verdict:?}");
}

#[test]
fn a_second_fault_of_the_same_rule_is_new() {
    let verdict = update(emqx(MISSPELT), emqx(&format!("{MISSPELT}mqtt.max_qos = 1")), json!({}));
    let severities: Vec<_> =
        verdict.findings.iter().map(|finding| (finding.severity, finding.key.as_deref())).collect();
    assert_eq!(
        severities,
        [(Severity::Error, Some("mqtt.max_qos")), (Severity::Warning, Some("mqtt.max_inflite"))]
    );
}

#[test]
fn a_list_item_keeps_its_identity_when_another_is_put_before_it() {
    let with_env = |env: Value| with(emqx(""), json!({"spec": {"coreTemplate": {"spec": {"env": env}}}}));
    let wrong = json!({"name": "EMQX_CLUSTER__DISCOVERY_STRATEGY", "value": "static"});
    assert!(!create(with_env(json!([wrong])), json!({})).allowed);
    assert!(
        update(with_env(json!([wrong])), with_env(json!([{"name": "TZ", "value": "UTC"}, wrong])), json!({}))
            .allowed
    );
}

#[test]
fn a_warning_that_becomes_an_error_is_new() {
    let unknown_image = with(emqx(MISSPELT), json!({"spec": {"image": "acme/broker:1"}}));
    assert!(create(unknown_image.clone(), json!({})).allowed);
    assert!(!update(unknown_image, emqx(MISSPELT), json!({})).allowed);
}

#[test]
fn mending_a_syntax_error_is_not_denied_for_the_old_faults_that_it_uncovers() {
    let env = json!([{"name": "EMQX_DASHBOARD__DEFAULT_PASSWORD", "value": "a#b"}]);
    let with_env =
        |config: &str| with(emqx(config), json!({"spec": {"coreTemplate": {"spec": {"env": env}}}}));
    let stored = with_env(&format!("{MISSPELT}log {{"));
    let verdict = update(stored.clone(), with_env(&format!("log {{}}\n{MISSPELT}")), json!({}));
    assert_eq!((verdict.allowed, verdict.findings.len()), (true, 2), "{verdict:?}");
    assert!(!update(stored, with_env("mqtt.max_qos = 1"), json!({})).allowed);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    operator_version: Option<String>,
    old_object: Value,
    object: Value,
    expect: String,
    #[serde(default)]
    mentions: Vec<String>,
}

#[test]
fn each_stored_case_gets_its_verdict() {
    let paths = fs::read_dir("tests/fixtures/ratchet").unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "yaml")).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let case: Case = serde_norway::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let verdict = update(case.old_object, case.object, json!({"operatorVersion": case.operator_version}));
        let denial = verdict.denial().unwrap_or_default();
        assert_eq!(verdict.allowed, case.expect == "admitted", "{}: {denial}", path.display());
        assert!(case.mentions.iter().all(|word| denial.contains(word)), "{}: {denial}", path.display());
    }
}

/// An edit of `spec`, or of the config where it is given as text.
#[derive(Deserialize)]
struct Edit {
    case: String,
    from: Value,
    to: Value,
    /// A word of the denial. Without one, the edit is admitted.
    denied: Option<String>,
}

#[test]
fn an_edit_of_a_faulty_resource_is_denied_only_for_what_it_brings_in() {
    let edits: Vec<Edit> = serde_norway::from_str(include_str!("edits.yaml")).unwrap();
    let resource = |it: Value| it.as_str().map_or_else(|| with(emqx(""), json!({"spec": it})), emqx);
    let mut wrong = Vec::new();
    for Edit { case, from, to, denied } in edits {
        let (from, to) = (resource(from), resource(to));
        assert!(
            !create(from.clone(), json!({})).allowed && !create(to.clone(), json!({})).allowed,
            "{case} is no test"
        );
        match (update(from, to, json!({})).denial(), denied) {
            (Some(denial), Some(word)) if denial.contains(&word) && denial.lines().count() == 1 => {}
            (None, None) => {}
            (denial, _) => wrong.push(format!("{case}: {denial:?}")),
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_fault_behind_an_old_syntax_error_is_reported_where_it_is_written() {
    let stored = "a = /b\nlog.console { level = info, }\n";
    let verdict = update(emqx(stored), emqx(&format!("{stored}  mqtt {{ x = 1 }}")), json!({}));
    let new = &verdict.findings[0];
    assert_eq!((new.key.as_deref(), new.line, new.column), (Some("mqtt.x"), Some(3), Some(10)));
}

#[test]
fn a_stored_misprint_denies_only_an_update_that_has_to_be_printed() {
    let is_allowed = |config: &str| {
        let on_2_3 = |config| {
            with(
                emqx(config),
                json!({"spec": {"image": "emqx/emqx:5.10.0", "coreTemplate": {"spec": {"replicas": 1}}}}),
            )
        };
        let stored = "mqtt.max_packet_size = 4MB\nforce_shutdown.max_heap_size = 64MB\n";
        update(on_2_3(stored), on_2_3(config), json!({"operatorVersion": "2.3.0"})).allowed
    };
    assert!(is_allowed("// sizes\nforce_shutdown { max_heap_size = 64MB }\nmqtt.max_packet_size = 4MB\n"));
    assert!(is_allowed("force_shutdown.max_heap_size = 64MB\n"));
    assert!(!is_allowed(
        "mqtt.max_packet_size = 4MB\nforce_shutdown.max_heap_size = 64MB\nmqtt.max_inflight = 8\n"
    ));
}
