//! The answers at each path, and what the log and the metrics say about them.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use emqx_policy::{Settings, review};
use serde_json::{Value, json};

use crate::{Server, creation, example, logged, provider_request};

fn ask_provider(server: &Server, keys: Value) -> Result<Value> {
    Ok(server.client.post("/provider", &provider_request(keys))?.json()?["response"].take())
}

#[test]
fn validate_gives_the_verdict_of_the_library() -> Result<()> {
    let (server, broken) = (Server::start(&[])?, example("broken")?);
    let response = server.admit("/validate", &broken)?;
    let denial = review(&creation(&broken), &Settings::default()).denial().context("it is admitted")?;
    assert_eq!((&response["uid"], &response["allowed"]), (&json!("request-1"), &json!(false)));
    assert_eq!(response["status"], json!({"code": 403, "reason": "Forbidden", "message": denial}));
    assert_eq!(server.admit("/validate", &example("mended")?)?["allowed"], true);
    Ok(())
}

#[test]
fn without_enforce_a_denial_is_a_warning() -> Result<()> {
    let response =
        Server::with_settings(&json!({"enforce": false}), &[])?.admit("/validate", &example("broken")?)?;
    assert_eq!(response["allowed"], true);
    assert!(response["warnings"].to_string().contains("[template-without-spec]"), "{response}");
    Ok(())
}

#[test]
fn mutate_patches_only_when_asked_to() -> Result<()> {
    let object = example("defaulted")?;
    let untouched = json!({"uid": "request-1", "allowed": true, "warnings": []});
    assert_eq!(Server::start(&[])?.admit("/mutate", &object)?, untouched);

    for server in [Server::start(&["--mutate"])?, Server::with_settings(&json!({"mutate": true}), &[])?] {
        let response = server.admit("/mutate", &object)?;
        let patch: Value = serde_json::from_slice(
            &BASE64_STANDARD.decode(response["patch"].as_str().context("no patch")?)?,
        )?;
        assert_eq!(
            patch,
            json!([{"op": "add", "path": "/spec/coreTemplate/spec", "value": {"replicas": 2}}])
        );
        assert_eq!(response["patchType"], "JSONPatch");
        assert_eq!(server.admit("/mutate", &example("broken")?)?, untouched, "denying is left to /validate");
    }
    Ok(())
}

#[test]
fn validation_never_counts_on_a_default_that_it_cannot_store() -> Result<()> {
    let (server, object) = (Server::start(&["--mutate"])?, example("defaulted")?);
    assert_eq!(server.admit("/validate", &object)?["allowed"], false);
    let key = json!({"request": creation(&object), "settings": {"mutate": true}}).to_string();
    let errors = &ask_provider(&server, json!([key]))?["items"][0]["value"]["errors"];
    assert!(errors.to_string().contains("[template-without-spec]"), "{errors}");
    Ok(())
}

#[test]
fn the_provider_answers_each_key_by_itself() -> Result<()> {
    let server = Server::start(&[])?;
    let request = creation(&example("mended")?);
    let keys = [
        json!({"request": request}).to_string(),
        json!({"request": request, "settings": {"enforc": true}}).to_string(),
        "{".into(),
    ];
    let expected = json!({"idempotent": true, "items": [
        {"key": keys[0], "value": {"errors": [], "warnings": []}},
        {"key": keys[1], "error": "invalid settings: unknown setting `enforc`; the nearest valid one is `enforce`"},
        {"key": keys[2], "error": "the key is not JSON: EOF while parsing an object at line 1 column 1"},
    ]});
    assert_eq!(ask_provider(&server, json!(keys))?, expected);
    assert_eq!(ask_provider(&server, Value::Null)?["items"], json!([]));
    Ok(())
}

#[test]
fn a_bad_request_is_told_why_and_is_not_quoted() -> Result<()> {
    let server = Server::start(&[])?;
    let review = r#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": "hunter2"}"#;
    for (path, body, status, reason) in [
        ("/validate", r#"{"password": hunter2}"#, 400, "not JSON"),
        ("/validate", r#""hunter2""#, 400, "must be an AdmissionReview"),
        ("/mutate", review, 400, "`request.uid`"),
        ("/provider", review, 400, "must be a ProviderRequest"),
        (
            "/provider",
            r#"{"kind": "ProviderRequest", "request": {"keys": "hunter2"}}"#,
            400,
            "`request.keys`",
        ),
        ("/hunter2", "", 404, "/validate"),
    ] {
        let response = server.client.post(path, &body)?;
        assert_eq!(response.status, status, "{path} {body}");
        assert!(response.body.contains(reason) && !response.body.contains("hunter2"), "{}", response.body);
    }
    assert_eq!(server.client.get("/validate")?.status, 405);
    assert!(!server.daemon.log().contains("hunter2"));
    Ok(())
}

#[test]
fn a_review_is_logged_and_counted_without_its_contents() -> Result<()> {
    let mut server = Server::start(&[])?;
    let mut object = example("defaulted")?;
    object["spec"]["config"]["data"] = "dashboard.default_password = hunter2-hunter2".into();
    server.admit("/validate", &object)?;

    let line = logged(&mut server.daemon, "reviewed")?;
    assert_eq!((&line["name"], &line["outcome"]), (&json!("broker"), &json!("denied")));
    assert!(line["rules"].to_string().contains("template-without-spec"), "{line}");
    assert!(!server.daemon.log().contains("hunter2"));

    let metrics = server.client.get("/metrics")?.body;
    for sample in [
        r#"emqx_policy_requests_total{endpoint="validate",code="200"} 1"#,
        r#"emqx_policy_reviews_total{endpoint="validate",outcome="denied"} 1"#,
        r#"emqx_policy_findings_total{rule="template-without-spec",severity="error"} 1"#,
        "emqx_policy_request_duration_seconds_count 1",
    ] {
        assert!(metrics.lines().any(|line| line == sample), "{sample} is not in:\n{metrics}");
    }
    Ok(())
}
