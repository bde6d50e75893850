//! `emqx-policy serve`, run as a process and reached over loopback.

mod buffers;
mod connections;
mod limits;
mod log;
mod protocols;
mod queues;
mod shutdown;
mod tls;

use std::fs;
use std::net::SocketAddr;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use testbed::{Authority, Client, Daemon, eventually};

struct Server {
    daemon: Daemon,
    address: SocketAddr,
    authority: Authority,
    client: Client,
    /// The server's working folder, with tls.crt, tls.key and ca.crt.
    folder: TempDir,
}

impl Server {
    fn start(options: &[&str]) -> Result<Self> {
        Self::with_settings(&json!({}), options)
    }

    fn with_settings(settings: &Value, options: &[&str]) -> Result<Self> {
        let (folder, authority) = (TempDir::new()?, Authority::new()?);
        authority.issue(folder.path())?;
        fs::write(folder.path().join("settings.json"), settings.to_string())?;
        let mut command = serve(&folder);
        command.args(["--listen", "127.0.0.1:0", "--settings", "settings.json"]).args(options);
        let mut daemon = Daemon::start(command)?;
        let address = logged(&mut daemon, "listening")?["address"].as_str().context("no address")?.parse()?;
        let client = Client::new(address, &authority, None)?;
        Ok(Self { daemon, address, authority, client, folder })
    }

    /// The `response` to the creation of an object.
    fn admit(&self, path: &str, object: &Value) -> Result<Value> {
        Ok(self.client.post(path, &admission_review(object))?.json()?["response"].take())
    }

    /// Fails unless `/healthz` and a light review are answered, each on a new connection.
    fn check_responsive(&self) -> Result<()> {
        ensure!(self.client.get("/healthz")?.status == 200);
        ensure!(self.admit("/validate", &example("mended")?)?["allowed"] == true);
        Ok(())
    }
}

fn serve(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
    command.current_dir(folder).args(["serve", "--tls-cert", "tls.crt", "--tls-key", "tls.key"]);
    command
}

/// Waits for a counter to be above zero. `name` has the labels, and lacks the prefix.
fn counted(client: &Client, name: &str) -> Result<u64> {
    eventually(name, || {
        let (metrics, start) = (client.get("/metrics")?.body, format!("emqx_policy_{name} "));
        let count = metrics.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or("0").parse()?;
        ensure!(count > 0, "it is not counted");
        Ok(count)
    })
}

/// Waits for the first log line about an event.
fn logged(daemon: &mut Daemon, event: &str) -> Result<Value> {
    daemon.wait_for(event, |daemon| {
        let log = daemon.log();
        let mut lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.find(|line| line["event"] == event).context("not logged")
    })
}

fn example(name: &str) -> Result<Value> {
    Ok(serde_norway::from_str(&fs::read_to_string(format!("examples/{name}.yaml"))?)?)
}

fn emqx(name: &str, config: &str) -> Value {
    json!({"apiVersion": "apps.emqx.io/v2beta1", "kind": "EMQX", "metadata": {"name": name}, "spec": {
        "image": "emqx/emqx:5.8.9", "config": {"data": config}, "coreTemplate": {"spec": {"replicas": 2}},
    }})
}

fn provider_request(keys: Value) -> Value {
    json!({"apiVersion": "externaldata.gatekeeper.sh/v1beta1", "kind": "ProviderRequest", "request": {"keys": keys}})
}

fn creation(object: &Value) -> Value {
    json!({"uid": "request-1", "operation": "CREATE", "object": object})
}

fn admission_review(object: &Value) -> Value {
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": creation(object)})
}
