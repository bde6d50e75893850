//! Running a program to its end, and reading what it wrote.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

#[derive(Debug)]
pub struct Printed {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    pub fn success(self) -> Result<Self> {
        ensure!(self.succeeded, "it failed: {}{}", self.stderr, self.stdout);
        Ok(self)
    }

    /// Why it failed, as it should have.
    pub fn refusal(self) -> Result<String> {
        ensure!(!self.succeeded, "it was meant to fail: {}{}", self.stderr, self.stdout);
        Ok(self.stderr)
    }

    pub fn json(self) -> Result<Value> {
        Ok(serde_json::from_str(&self.success()?.stdout)?)
    }
}

pub fn run(command: &mut Command, input: &str) -> Result<Printed> {
    // A file cannot fill up as a pipe can.
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let output =
        command.stdin(stdin).output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    Ok(Printed {
        succeeded: output.status.success(),
        stdout: String::from_utf8(output.stdout)?,
        stderr: String::from_utf8(output.stderr)?,
    })
}

/// A program with arguments that hold no spaces, to be run in a folder.
pub fn command(program: &str, folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

pub fn scratch() -> Result<TempDir> {
    Ok(TempDir::with_prefix("emqx-policy-e2e-")?)
}

pub fn read(path: impl AsRef<Path>) -> Result<String> {
    fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.as_ref().display()))
}

pub fn documents(yaml: &str) -> Result<Vec<Value>> {
    serde_norway::Deserializer::from_str(yaml).map(|document| Ok(Value::deserialize(document)?)).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
