//! The functions of the npm package, run under Node by `make test-node`.

#![cfg(all(target_arch = "wasm32", feature = "js"))]

use emqx_policy::unstable::js::{
    check, complete, fix, hover, language_of, migrate, quick_fixes, rules, show,
};
use serde_json::{Value, json};
use wasm_bindgen::{JsError, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const HEAD: &str = "apiVersion: apps.emqx.io/v2beta1\nkind: EMQX\nmetadata: {name: broker}\nspec:\n  image: emqx/emqx:5.8.9\n";

type Function = fn(JsValue, JsValue) -> Result<JsValue, JsError>;

/// The result, or the message of what was thrown.
fn settle(outcome: Result<JsValue, JsError>) -> Result<Value, String> {
    let value = outcome.map_err(|error| String::from(js_sys::Error::from(JsValue::from(error)).message()))?;
    Ok(serde_json::from_str(&String::from(js_sys::JSON::stringify(&value).unwrap())).unwrap())
}

fn call(function: Function, rest_of_spec: &str, options: Value) -> Result<Value, String> {
    settle(function(
        format!("{HEAD}{rest_of_spec}").into(),
        js_sys::JSON::parse(&options.to_string()).unwrap(),
    ))
}

fn is_allowed(rest_of_spec: &str, options: Value) -> bool {
    call(check, rest_of_spec, options).unwrap()["resources"][0]["allowed"].as_bool().unwrap()
}

#[wasm_bindgen_test]
fn a_finding_has_its_range_in_the_text() {
    let results = call(check, "  imagePulPolicy: Always\n", Value::Null).unwrap();
    let finding = &results["resources"][0]["findings"][0];
    let parts =
        ["rule", "severity", "field", "line", "column", "endLine", "endColumn"].map(|key| &finding[key]);
    assert_eq!(json!(parts), json!(["unknown-field", "error", "spec.imagePulPolicy", 6, 3, 6, 25]));
}

#[wasm_bindgen_test]
fn a_broken_document_is_a_problem_and_the_others_are_judged() {
    let results = call(check, "---\na: [\n", Value::Null).unwrap();
    assert_eq!(
        (&results["resources"][0]["allowed"], &results["problems"][0]["line"]),
        (&json!(true), &json!(8))
    );
}

#[wasm_bindgen_test]
fn migrate_gives_the_text_the_losses_and_the_check_of_the_result() {
    let to = |api: &str| {
        let text = format!("{HEAD}  config: {{data: mqtt.max_inflight = 5}}\n");
        settle(migrate(text.into(), api.into(), JsValue::UNDEFINED))
    };
    let migrated = to("v3beta1").unwrap();
    assert!(
        migrated["text"].as_str().unwrap().contains("    roots:\n      mqtt:\n        max_inflight: 5\n")
    );
    assert_eq!(migrated["resources"][0]["losses"][0]["field"], "spec.coreTemplate");
    assert_eq!(migrated["checked"][0]["findings"][0]["rule"], "broker-unsupported");
    assert!(to("v1").unwrap_err().contains("`to`"));
}

#[wasm_bindgen_test]
fn each_option_changes_the_verdict() {
    let (tolerant, crashing) = ("  coreTemplate: {spec: {tolerations: []}}\n", "  replicantTemplate: {}\n");
    assert!(is_allowed(tolerant, json!({})));
    assert!(!is_allowed(tolerant, json!({"settings": {"operatorVersion": "2.2.2"}})));
    assert!(!is_allowed(tolerant, json!({"settings": "operatorVersion: 2.2.2"})));
    assert!(!is_allowed(tolerant, json!({"upgradeOperator": "3.0.0"})));
    assert!(!is_allowed(crashing, json!({})));
    assert!(is_allowed(crashing, json!({"old": format!("{HEAD}{crashing}")})));
    assert!(is_allowed(crashing, json!({"upgradeBroker": "5.8.10"})));
    let variable = "  config: {data: 'mqtt.max_inflight = ${INFLIGHT}'}\n";
    assert!(!is_allowed(variable, json!({})));
    assert!(is_allowed(variable, json!({"flux": true})));
}

#[wasm_bindgen_test]
fn a_workload_is_judged_with_the_objects_beside_it() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: emqx, image: 'emqx:5.8.9', envFrom: [{configMapRef: {name: tuning}}]}]}}";
    let tuning =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: tuning}, data: {EMQX_MQTT__MAX_INFLIGHT: many}}";
    let first = |documents: &[&str], options| {
        let results = call(check, &format!("---\n{}\n", documents.join("\n---\n")), options).unwrap();
        let finding = &results["resources"][1]["findings"][0];
        json!([finding["rule"], finding["line"], finding["endLine"]])
    };
    assert_eq!(first(&[pod, tuning], Value::Null), json!(["invalid-config-value", 9, 9]));
    assert_eq!(first(&[pod], json!({"selfContained": true})), json!(["object-missing", 7, 7]));
}

#[wasm_bindgen_test]
fn fix_keeps_comments() {
    let fixed = call(fix, "  config: {data: 'mqtt { max_inflight = 1, }'} # why\n", Value::Null).unwrap();
    let expected = format!("{HEAD}  config: {{data: 'mqtt {{ max_inflight = 1 }}'}} # why\n");
    assert!(fixed["text"].as_str().unwrap().starts_with(&expected), "{fixed}");
    assert_eq!(fixed["fixes"][0]["rule"], "config-syntax");
}

#[wasm_bindgen_test]
fn show_gives_listeners_and_ports() {
    let overview = &call(show, "", Value::Null).unwrap()["resources"][0];
    assert_eq!(overview["listeners"][0]["exposedAs"], json!(["broker-listeners:1883"]));
    assert_eq!(overview["servicePorts"].as_array().unwrap().len(), 5);
}

#[wasm_bindgen_test]
fn an_editor_is_answered_in_the_indices_of_a_javascript_string() {
    let text = "cluster.name= \"😀\", mqtt.max_inflite = 1";
    let (at, options) = (30, || js_sys::JSON::parse(r#"{"language": "hocon"}"#).unwrap());
    assert_eq!([text, HEAD].map(|it| language_of(it.into()).ok().unwrap()), ["hocon", "yaml"]);
    let offered = settle(complete(text.into(), at, options())).unwrap();
    assert_eq!(json!([offered["from"], offered["to"]]), json!([25, 36]));
    assert_eq!(settle(hover(text.into(), 21, options())).unwrap()["facts"]["key"], "mqtt");
    let fix = &settle(quick_fixes(text.into(), at, at, options())).unwrap()[0];
    assert_eq!(json!([fix["to"], fix["title"]]), json!([36, "Change to `mqtt.max_inflight`"]));
    let findings = &settle(check(text.into(), options())).unwrap()["resources"][0]["findings"];
    assert!(findings.as_array().unwrap().iter().any(|it| it["rule"] == "unknown-config-key"));
}

#[wasm_bindgen_test]
fn show_tells_a_listener_on_udp() {
    let shown = call(show, "  config: {data: 'listeners.quic.fast.bind = 14567'}\n", Value::Null).unwrap();
    let listeners = shown["resources"][0]["listeners"].as_array().unwrap();
    let on_udp: Vec<_> =
        listeners.iter().filter(|it| it["protocol"] == "UDP").map(|it| &it["listener"]).collect();
    assert_eq!(on_udp, ["listeners.quic.fast"]);
    assert_eq!(listeners[0]["protocol"], "TCP");
}

#[wasm_bindgen_test]
fn rules_come_with_their_pages() {
    let rules = settle(rules()).unwrap();
    let rule = rules.as_array().unwrap().iter().find(|rule| rule["name"] == "unknown-field").unwrap();
    assert!(rule["page"].as_str().unwrap().starts_with("# unknown-field\n"));
}

#[wasm_bindgen_test]
fn bad_arguments_throw_an_error_that_names_them() {
    assert_eq!(settle(check(7.into(), JsValue::UNDEFINED)), Err("the manifest must be a string".into()));
    for (options, named) in [
        (json!("2.2.29"), "plain object"),
        (json!({"flx": true}), "did you mean `flux`?"),
        (json!({"operatorVersion": "2.2.29"}), "belongs in `settings`"),
        (json!({"settings": {"enforce": "hunter2"}}), "`enforce`"),
        (json!({"upgradeOperator": "hunter2"}), "`upgradeOperator`"),
        (json!({"old": "hunter2: ["}), "`old`"),
    ] {
        let message = call(check, "", options).unwrap_err();
        assert!(message.contains(named) && !message.contains("hunter2"), "{message}");
    }
}
