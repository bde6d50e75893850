//! The module against a minimal policy, both served by Kubewarden's policy-server over TLS.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use crate::figures::{self, Bar};
use crate::inputs;
use crate::server::{Server, is_on_path};

const MEASURE: &str = "Creating it through policy-server, against the minimal policy";

pub fn run(module: &Path, minimal: &Path) -> Result<()> {
    if !can_run() {
        figures::skipped(
            MEASURE,
            "it needs policy-server on PATH, and a network namespace with only loopback",
        );
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("policies.yml"), policies(module, minimal)?.to_string())?;
    let server = Server::start(folder.path(), |setup| {
        let mut command = Command::new("policy-server");
        command.current_dir(folder.path()).args(["--policies", "policies.yml", "--log-level", "error"]);
        command.args([
            "--addr",
            "127.0.0.1",
            "--port",
            &setup.port,
            "--ignore-kubernetes-connection-failure",
        ]);
        command.arg("--cert-file").arg(setup.certificate).arg("--key-file").arg(setup.key);
        command
    })?;
    let (mut ours, mut theirs) = (server.client("/validate/emqx")?, server.client("/validate/minimal")?);
    let review = inputs::typical_review()?;
    let times = figures::race(3_000, [&mut || ours.admit(&review), &mut || theirs.admit(&review)])?;
    figures::ratio_row(MEASURE, times, Bar::AtMost(1.25));
    Ok(())
}

/// The content of policies.yml, with the policies `emqx` and `minimal`.
pub fn policies(module: &Path, minimal: &Path) -> Result<Value> {
    let entry = |path: &Path| -> Result<Value> {
        let module = format!("file://{}", path.canonicalize()?.display());
        Ok(json!({"module": module, "settings": inputs::settings()}))
    };
    Ok(json!({"emqx": entry(module)?, "minimal": entry(minimal)?}))
}

pub fn can_run() -> bool {
    is_on_path("policy-server") && has_only_loopback()
}

/// At start-up policy-server tries to download a trust root, so it runs only where it can reach nothing.
fn has_only_loopback() -> bool {
    fs::read_to_string("/proc/net/dev").is_ok_and(|table| {
        table.lines().filter_map(|line| line.split_once(':')).all(|(name, _)| name.trim() == "lo")
    })
}
