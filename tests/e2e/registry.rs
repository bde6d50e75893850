//! The module, published to a real registry by the script behind `make push`.

use std::fs;
use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use anyhow::{Result, ensure};
use cluster::tools::{self, Printed, command, items, run};
use module_host::Module;
use serde_json::json;
use tempfile::TempDir;
use testbed::{Daemon, free_address};

use crate::case::request;
use crate::shipped::{example, verdict};
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Registry>] = scenarios![
    the_artifact_is_what_kubewarden_pulls,
    the_module_comes_back_unchanged_and_runs,
    a_second_push_has_the_same_digest
];

pub struct Registry {
    _daemon: Daemon,
    pub address: SocketAddr,
    /// The module's address by tag, and by digest.
    pub tag: String,
    digest: String,
    pub folder: TempDir,
}

impl Registry {
    pub fn start() -> Result<Self> {
        let (folder, address) = (tools::scratch()?, free_address()?);
        let storage = json!({"filesystem": {"rootdirectory": folder.path().join("storage")}});
        let config = json!({"version": "0.1", "storage": storage, "http": {"addr": address}});
        fs::write(folder.path().join("config.yml"), config.to_string())?;
        let mut daemon = Daemon::start(command("docker-registry", &folder, "serve config.yml"))?;
        daemon.wait_for("the registry", |_| Ok(TcpStream::connect(address)?))?;
        let tag = format!("{address}/team/emqx-policy:v{}", env!("CARGO_PKG_VERSION"));
        Ok(Self { digest: push(&tag)?, _daemon: daemon, address, tag, folder })
    }

    fn oras(&self, arguments: &str) -> Result<Printed> {
        run(&mut command("oras", &self.folder, &format!("{arguments} --plain-http")), "")?.success()
    }
}

fn push(tag: &str) -> Result<String> {
    let printed = run(Command::new("scripts/push-module.sh").args([tag, "--plain-http"]), "")?.success()?;
    Ok(printed.stdout.trim().into())
}

fn the_artifact_is_what_kubewarden_pulls(registry: &mut Registry) -> Result<()> {
    let manifest = registry.oras(&format!("manifest fetch {}", registry.tag))?.json()?;
    let layers: Vec<_> = items(&manifest["layers"]).iter().map(|layer| &layer["mediaType"]).collect();
    ensure!(layers == ["application/vnd.wasm.content.layer.v1+wasm"], "{manifest}");
    ensure!(manifest["config"]["mediaType"] == "application/vnd.wasm.config.v1+json", "{manifest}");
    ensure!(
        manifest["annotations"]["io.kubewarden.policy.version"] == env!("CARGO_PKG_VERSION"),
        "{manifest}"
    );
    Ok(())
}

/// oras checks what it pulls against the digest.
fn the_module_comes_back_unchanged_and_runs(registry: &mut Registry) -> Result<()> {
    ensure!(registry.digest.contains("@sha256:"), "the script printed {}", registry.digest);
    registry.oras(&format!("pull {}", registry.digest))?;
    let pulled = registry.folder.path().join("policy.wasm");
    ensure!(fs::read(&pulled)? == fs::read(Module::built_path())?, "the bytes differ");

    let broken = example("broken", "broken")?;
    let answer =
        Module::load(pulled)?.validate(&request(&broken, None), &json!({"operatorVersion": "2.2.29"}))?;
    ensure!(
        answer["accepted"] == false && answer["message"] == json!(verdict(&broken)?.denial()),
        "{answer}"
    );
    Ok(())
}

fn a_second_push_has_the_same_digest(registry: &mut Registry) -> Result<()> {
    // A time stamp in the manifest would count in seconds.
    std::thread::sleep(std::time::Duration::from_secs(1));
    let again = push(&registry.tag)?;
    ensure!(again == registry.digest, "{again} is not {}", registry.digest);
    Ok(())
}
