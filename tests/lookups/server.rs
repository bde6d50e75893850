//! `serve` before a pretended API server, and what only that host has.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use testbed::{Authority, Client, Daemon};

use crate::store::{Reply, Store, config_map, secret, text};
use crate::{Outcome, api_server, creation, every_kind, lines, with_env_from};

/// So that no test depends on the machine's speed.
const PATIENT: &[&str] = &["--timeout=120", "--lookup-timeout=60000"];

pub struct Server {
    daemon: Daemon,
    client: Client,
    _folder: TempDir,
}

impl Server {
    pub fn start(store: &Store, settings: &Value) -> Result<Self> {
        Self::with_options(store, settings, PATIENT)
    }

    fn with_options(store: &Store, settings: &Value, options: &[&str]) -> Result<Self> {
        let (folder, authority) = (TempDir::new()?, Authority::new()?);
        authority.issue(folder.path())?;
        let mut command = serve(&folder, &api_server::start(store)?.to_string(), settings)?;
        command.args(options);
        let mut daemon = Daemon::start(command)?;
        let address = daemon.wait_for("the server", |daemon| {
            let line: Value = serde_json::from_str(daemon.log().lines().next().context("no log")?)?;
            Ok(text(&line["address"]).parse()?)
        })?;
        Ok(Self { daemon, client: Client::new(address, &authority, None)?, _folder: folder })
    }

    pub fn admit(self, path: &str, request: &Value) -> Result<Outcome> {
        let review =
            json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
        let answer = self.client.post(path, &review)?.json()?;
        let response = &answer["response"];
        Ok(Outcome {
            denial: (response["allowed"] != true).then(|| text(&response["status"]["message"]).into()),
            warnings: lines(&response["warnings"]),
            printed: self.stop()? + &answer.to_string(),
        })
    }

    /// The outcome is that of the last key.
    pub fn provide(self, requests: &[Value], settings: &Value) -> Result<Outcome> {
        let key = |request| json!({"request": request, "settings": settings}).to_string();
        let keys: Vec<String> = requests.iter().map(key).collect();
        let answer = self
            .client
            .post("/provider", &json!({"kind": "ProviderRequest", "request": {"keys": keys}}))?
            .json()?;
        let value = &answer["response"]["items"][keys.len() - 1]["value"];
        ensure!(value.is_object(), "{answer}");
        Ok(Outcome {
            denial: Some(lines(&value["errors"]).join("\n")).filter(|denial| !denial.is_empty()),
            warnings: lines(&value["warnings"]),
            printed: self.stop()? + &answer.to_string(),
        })
    }

    /// The metrics, and the whole log.
    fn stop(mut self) -> Result<String> {
        let metrics = self.client.get("/metrics")?.body;
        self.daemon.terminate()?;
        self.daemon.wait_for_exit()?;
        Ok(metrics + &self.daemon.log())
    }
}

/// It has no environment, so that it finds no cluster but that of `kubeconfig`.
fn serve(folder: &TempDir, kubeconfig: &str, settings: &Value) -> Result<Command> {
    fs::write(folder.path().join("kubeconfig"), kubeconfig)?;
    fs::write(folder.path().join("settings.json"), settings.to_string())?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
    command.current_dir(folder).env_clear().env("KUBECONFIG", "kubeconfig");
    command.args(
        "serve --listen 127.0.0.1:0 --tls-cert tls.crt --tls-key tls.key --settings settings.json".split(' '),
    );
    Ok(command)
}

#[test]
fn an_answer_that_never_comes_is_unknown_at_the_deadline() -> Result<()> {
    let store = Store::default().with("v1/ConfigMap/slow", Reply::Hang);
    let server = Server::with_options(&store, &every_kind(), &["--timeout=120", "--lookup-timeout=50"])?;
    let outcome = server.admit("/validate", &creation(&with_env_from(&["slow"], &[])))?;
    assert_eq!((outcome.denial, outcome.warnings), (None, vec![]));
    assert!(outcome.printed.contains("did not answer in time"), "{}", outcome.printed);
    Ok(())
}

#[test]
fn each_outcome_is_counted_and_a_failure_is_logged() -> Result<()> {
    let store = Store::of([config_map("present", json!({}))]).with("v1/Secret/shut", Reply::Forbidden);
    let request = creation(&with_env_from(&["present", "absent"], &["shut"]));
    let printed = Server::start(&store, &every_kind())?.admit("/validate", &request)?.printed;
    for sign in [
        r#"emqx_policy_lookups_total{kind="ConfigMap",outcome="found"} 1"#,
        r#"emqx_policy_lookups_total{kind="ConfigMap",outcome="absent"} 1"#,
        r#"emqx_policy_lookups_total{kind="Secret",outcome="failed"} 1"#,
        r#"emqx_policy_reviews_total{endpoint="validate",outcome="allowed"} 1"#,
        "the API server answered 403 Forbidden",
    ] {
        assert!(printed.contains(sign), "{sign} is not in:\n{printed}");
    }
    Ok(())
}

#[test]
fn the_option_adds_to_the_setting() -> Result<()> {
    let (store, options) = (Store::default(), [PATIENT, &["--lookups=Secret,EMQX"]].concat());
    let server = Server::with_options(&store, &json!({"lookups": ["ConfigMap"]}), &options)?;
    server.admit("/validate", &creation(&with_env_from(&["a"], &["b"])))?;
    assert_eq!(store.take_asked(), ["v1/ConfigMap/a", "v1/Secret/b"]);
    Ok(())
}

#[test]
fn mutate_looks_nothing_up() -> Result<()> {
    let store = Store::default();
    Server::start(&store, &every_kind())?.admit("/mutate", &creation(&with_env_from(&["a"], &["b"])))?;
    assert_eq!(store.take_asked(), [""; 0]);
    Ok(())
}

#[test]
fn a_constraint_cannot_widen_what_the_server_reads() -> Result<()> {
    let (store, request) =
        (Store::of([secret("b", &[("k", "v")])]), [creation(&with_env_from(&["a"], &["b"]))]);
    Server::start(&store, &json!({"lookups": ["ConfigMap"]}))?.provide(&request, &every_kind())?;
    assert_eq!(store.take_asked(), ["v1/ConfigMap/a"]);
    Server::start(&store, &json!({}))?.provide(&request, &every_kind())?;
    Server::start(&store, &every_kind())?.provide(&request, &json!({}))?;
    assert_eq!(store.take_asked(), [""; 0]);
    Ok(())
}

#[test]
fn the_keys_of_a_provider_request_share_their_gets_and_their_limit() -> Result<()> {
    let store = Store::default();
    let requests: Vec<Value> =
        (10..40).map(|number| creation(&with_env_from(&["shared", &format!("own-{number}")], &[]))).collect();
    let last = Server::start(&store, &every_kind())?.provide(&requests, &every_kind())?;
    let asked = store.take_asked();
    assert_eq!((asked.len(), asked.iter().filter(|id| id.ends_with("/shared")).count()), (16, 1));
    assert!(last.only_warning("object-missing").contains("`shared`"));
    Ok(())
}

#[test]
fn an_object_too_large_to_hold_is_unknown() -> Result<()> {
    let store = Store::of([config_map("huge", json!({"text": "x".repeat(17 << 20)}))]);
    let outcome = Server::start(&store, &every_kind())?
        .admit("/validate", &creation(&with_env_from(&["huge"], &[])))?;
    assert_eq!((outcome.denial, outcome.warnings), (None, vec![]));
    assert!(outcome.printed.contains("too many large objects"), "{}", outcome.printed);
    Ok(())
}

#[test]
fn without_an_account_it_does_not_start_and_quotes_no_kubeconfig() -> Result<()> {
    let folder = TempDir::new()?;
    Authority::new()?.issue(folder.path())?;
    let output = serve(&folder, "users: hunter2", &every_kind())?.output()?;
    let said = String::from_utf8(output.stderr)?;
    assert_eq!(output.status.code(), Some(2));
    assert!(said.contains("`lookups` needs the Kubernetes API") && !said.contains("hunter2"), "{said}");
    Ok(())
}
