//! A module in a Node process of its own, which `js/bench/host.js` times.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Call, Host};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../js/bench/host.js");

pub struct Node {
    process: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Host for Node {
    const NAME: &str = "Node";

    fn load(module: &Path) -> Result<Self> {
        let mut process = Command::new("node")
            .arg(SCRIPT)
            .arg(module)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (requests, answers) = process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        Ok(Self { process, requests, answers: BufReader::new(answers) })
    }

    fn validate(&mut self, payload: &[u8]) -> Result<Call> {
        self.requests.write_all(&[payload, b"\n"].concat())?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let (nanoseconds, response) = line.split_once(' ').context("Node ended without an answer")?;
        Ok(Call { time: Duration::from_nanos(nanoseconds.parse()?), response: response.into() })
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
