//! The built module's protocol: settings, bad input, and the parts of a request that it skips.

use std::sync::LazyLock;

use anyhow::Result;
use module_host::Module;
use serde_json::{Value, json};

static MODULE: LazyLock<Module> =
    LazyLock::new(|| Module::built().unwrap_or_else(|fault| panic!("{fault:#}")));

fn call(operation: &str, payload: &[u8]) -> Result<Value> {
    Ok(serde_json::from_slice(&MODULE.call(operation, payload)?)?)
}

/// A resource whose one fault has a default.
fn stored() -> Value {
    json!({
        "apiVersion": "apps.emqx.io/v2beta1",
        "kind": "EMQX",
        "metadata": {"name": "broker", "uid": "1", "annotations": {"a": "b"}, "managedFields": [{"manager": "kubectl"}]},
        "spec": {"image": "emqx/emqx:5.8.9", "coreTemplate": {}, "unknown": [1, 1.0, null]},
        "status": {"conditions": []},
    })
}

#[test]
fn it_speaks_protocol_v1_and_fits_in_a_mebibyte() -> Result<()> {
    assert_eq!(call("protocol_version", b"")?, "v1");
    assert!(std::fs::metadata(Module::built_path())?.len() <= 1 << 20);
    Ok(())
}

#[test]
fn settings_are_refused_by_name_and_never_quoted() -> Result<()> {
    assert_eq!(call("validate_settings", br#"{"operatorVersion": "2.2.29"}"#)?["valid"], true);
    for (settings, message) in [
        (r#"{"mutat": "hunter2"}"#, "unknown setting `mutat`; the nearest valid one is `mutate`"),
        (r#"{"enforce": "hunter2"}"#, "setting `enforce` must be true or false, without quotes"),
        ("hunter2", "the settings are not JSON: expected value at line 1 column 1"),
    ] {
        assert_eq!(
            call("validate_settings", settings.as_bytes())?,
            json!({"valid": false, "message": message})
        );
    }
    Ok(())
}

#[test]
fn a_malformed_payload_is_denied_with_its_cause() -> Result<()> {
    let deep = format!(r#"{{"request": {{"object": {{"spec": {}"#, "[".repeat(100_000));
    for (payload, cause) in [
        (b"".as_slice(), "not JSON"),
        (b"{\"request\": \"hunter2\xff\"}", "not JSON"),
        (br#"{"request": {}} hunter2"#, "trailing characters"),
        (deep.as_bytes(), "recursion limit"),
        (br#""hunter2""#, "`request` must be an object"),
        (br#"{"request": "hunter2"}"#, "`request` must be an object"),
        (br#"{"request": {"object": ["hunter2"]}}"#, "`request.object` must be an object"),
        (br#"{"request": {}, "settings": "hunter2"}"#, "invalid settings"),
    ] {
        let answer = call("validate", payload)?;
        let text = answer.to_string();
        assert!(
            answer["accepted"] == false && text.contains(cause) && !text.contains("hunter2"),
            "{cause}: {text}"
        );
    }
    Ok(())
}

#[test]
fn a_mutated_object_keeps_everything_that_rules_do_not_read() -> Result<()> {
    let answer =
        MODULE.validate(&json!({"operation": "CREATE", "object": stored()}), &json!({"mutate": true}))?;
    let mut expected = stored();
    expected["spec"]["coreTemplate"]["spec"] = json!({"replicas": 2});
    assert_eq!(answer["mutated_object"], expected);
    Ok(())
}

#[test]
fn the_fields_that_exempt_a_request_are_not_skipped() -> Result<()> {
    let mut deleted = stored();
    deleted["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    for (request, accepted) in [
        (json!({"operation": "CREATE", "object": stored(), "oldObject": null}), false),
        (json!({"operation": "UPDATE", "object": stored(), "oldObject": stored()}), true),
        (json!({"operation": "DELETE", "oldObject": stored()}), true),
        (json!({"object": stored(), "subResource": "status"}), true),
        (json!({"object": stored(), "kind": {"group": "example.com"}}), true),
        (json!({"object": deleted}), true),
    ] {
        assert_eq!(MODULE.validate(&request, &json!({}))?["accepted"], accepted, "{request}");
    }
    Ok(())
}

#[test]
fn what_rules_do_not_read_is_skipped_beside_a_null_too() -> Result<()> {
    // Reading the request whole would fail on this depth.
    let nested = "[".repeat(200) + &"]".repeat(200);
    let request = json!({"operation": "CREATE", "object": stored(), "oldObject": null, "options": "NESTED"});
    let payload = json!({"request": request}).to_string().replace("\"NESTED\"", &nested);
    let answer = call("validate", payload.as_bytes())?;
    assert!(answer.to_string().contains("template-without-spec"), "{answer}");
    Ok(())
}
