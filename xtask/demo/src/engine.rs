//! Whatever can run the module here: kwctl, or else the runtime that kwctl is built on.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use json_patch::Patch;
use module_host::Module;
use serde::Deserialize;
use serde_json::Value;

pub enum Engine {
    Kwctl(PathBuf),
    Embedded(Box<Module>),
}

pub struct Answer {
    pub allowed: bool,
    pub message: String,
    pub warnings: Vec<String>,
    pub patch: Patch,
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Kwctl(_) => "kwctl",
            Self::Embedded(_) => "the embedded waPC host (kwctl is not on PATH)",
        })
    }
}

impl Engine {
    pub fn find() -> Result<Self> {
        Ok(match which::which("kwctl") {
            Ok(path) => Self::Kwctl(path),
            Err(_) => Self::Embedded(Box::new(Module::built()?)),
        })
    }

    pub fn judge(&self, request: &Value, settings: &Value) -> Result<Answer> {
        match self {
            Self::Kwctl(program) => {
                let response = run_kwctl(program, request, settings)?;
                let patch = match response["patch"].as_str() {
                    Some(encoded) => serde_json::from_slice(&BASE64_STANDARD.decode(encoded)?)?,
                    None => Patch::default(),
                };
                Answer::new(
                    &response["allowed"],
                    &response["status"]["message"],
                    &response["warnings"],
                    patch,
                )
            }
            Self::Embedded(module) => {
                let response = module.validate(request, settings)?;
                let patch = match &response["mutated_object"] {
                    Value::Null => Patch::default(),
                    mutated => json_patch::diff(&request["object"], mutated),
                };
                Answer::new(&response["accepted"], &response["message"], &response["warnings"], patch)
            }
        }
    }
}

impl Answer {
    fn new(allowed: &Value, message: &Value, warnings: &Value, patch: Patch) -> Result<Self> {
        Ok(Self {
            allowed: allowed.as_bool().context("the answer has no verdict")?,
            message: message.as_str().unwrap_or_default().into(),
            warnings: Option::deserialize(warnings)?.unwrap_or_default(),
            patch,
        })
    }
}

fn run_kwctl(program: &Path, request: &Value, settings: &Value) -> Result<Value> {
    let mut kwctl = Command::new(program)
        .args(["run", "--request-path", "-", "--settings-json", &settings.to_string()])
        .arg(Module::built_path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start kwctl")?;
    kwctl.stdin.take().context("kwctl has no input")?.write_all(request.to_string().as_bytes())?;
    let output = kwctl.wait_with_output()?;
    ensure!(output.status.success(), "kwctl failed: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).context("kwctl's answer is not JSON")
}
