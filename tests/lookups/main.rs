//! The `lookups` setting. Each case goes through the module, the webhook and the provider, which must agree.

mod api_server;
mod module;
mod neighbours;
mod scale;
mod server;
mod store;

use anyhow::Result;
use serde_json::{Value, json};

use server::Server;
use store::{NAMESPACE, Store, text};

struct Outcome {
    denial: Option<String>,
    warnings: Vec<String>,
    /// The whole answer, and the host's log and metrics.
    printed: String,
}

impl Outcome {
    #[track_caller]
    fn only_warning(&self, rule: &str) -> &str {
        assert_eq!(self.denial, None);
        assert!(
            self.warnings.len() == 1 && self.warnings[0].ends_with(&format!("[{rule}]")),
            "{:#?}",
            self.warnings
        );
        &self.warnings[0]
    }

    fn is_silent(&self) -> bool {
        self.denial.is_none() && self.warnings.is_empty()
    }
}

/// What all hosts answer, with all that they print, and the objects that each of them gets.
fn judge(store: &Store, request: &Value, settings: &Value) -> Result<(Outcome, Vec<String>)> {
    let (mut outcome, asked) = (module::judge(store, request, settings)?, store.take_asked());
    let webhook = (Server::start(store, settings)?.admit("/validate", request)?, store.take_asked());
    let provider = (
        Server::start(store, settings)?.provide(std::slice::from_ref(request), settings)?,
        store.take_asked(),
    );
    for (other, asked_by_other) in [webhook, provider] {
        assert_eq!(
            (&other.denial, &other.warnings, &asked_by_other),
            (&outcome.denial, &outcome.warnings, &asked)
        );
        outcome.printed += &other.printed;
    }
    Ok((outcome, asked))
}

fn lines(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|line| text(line).into()).collect()
}

fn every_kind() -> Value {
    json!({"operatorVersion": "2.2.29", "lookups": ["ConfigMap", "Secret", "EMQX"]})
}

/// A resource with no finding of its own, and these fields in its core template.
fn emqx(mut core: Value) -> Value {
    core["maxUnavailable"] = 1.into();
    json!({"apiVersion": "apps.emqx.io/v2beta1", "kind": "EMQX", "metadata": {"name": "broker"}, "spec": {
        "image": "emqx/emqx-enterprise:5.8.9", "coreTemplate": {"spec": core},
    }})
}

fn with_env_from(config_maps: &[&str], secrets: &[&str]) -> Value {
    let config_maps = config_maps.iter().map(|name| json!({"configMapRef": {"name": name}}));
    let secrets = secrets.iter().map(|name| json!({"secretRef": {"name": name}}));
    emqx(json!({"envFrom": config_maps.chain(secrets).collect::<Value>()}))
}

fn creation(object: &Value) -> Value {
    json!({"uid": "1", "operation": "CREATE", "namespace": NAMESPACE, "object": object})
}
