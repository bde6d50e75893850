//! The time inside the module, against the module of an earlier revision. Making the instance is left out.

mod node;
mod wasmtime;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::figures::{self, Bar};
use crate::inputs;
use crate::server::is_on_path;

const ROUNDS: usize = 3_000;
const CLASS: &str = "service.k8s.aws/nlb";

/// Runs one module, with a fresh instance for each call.
trait Host: Sized {
    const NAME: &str;

    fn load(module: &Path) -> Result<Self>;

    fn validate(&mut self, payload: &[u8]) -> Result<Call>;
}

struct Call {
    /// From the start of `wapc_init` to the end of `__guest_call`.
    time: Duration,
    response: Vec<u8>,
}

struct Request {
    name: &'static str,
    payload: Vec<u8>,
    /// The class that the answer must give the listeners' Service.
    added_class: Option<&'static str>,
    bar: Bar,
}

pub fn run(module: &Path, baseline: &Path) -> Result<()> {
    if !baseline.exists() {
        let why = "the git history lacks the revision that BASELINE names";
        figures::skipped("Inside the module, against the baseline", why);
        return Ok(());
    }
    compare::<wasmtime::Wasmtime>(module, baseline)?;
    if !is_on_path("node") {
        figures::skipped("Inside the module under Node, against the baseline", "it needs node on PATH");
        return Ok(());
    }
    compare::<node::Node>(module, baseline)
}

fn compare<H: Host>(module: &Path, baseline: &Path) -> Result<()> {
    let (mut ours, mut theirs) = (H::load(module)?, H::load(baseline)?);
    for request in requests()? {
        for host in [&mut ours, &mut theirs] {
            request.expect_answer(&host.validate(&request.payload)?.response)?;
        }
        let time = |host: &mut H| Ok(host.validate(&request.payload)?.time);
        let times = figures::medians(ROUNDS, [&mut || time(&mut ours), &mut || time(&mut theirs)])?;
        let measure = format!("Inside the module under {}, against the baseline: {}", H::NAME, request.name);
        figures::ratio_row(&measure, times, request.bar);
    }
    Ok(())
}

fn requests() -> Result<[Request; 3]> {
    let (typical, settings) = (inputs::typical()?, inputs::settings());
    let mut mutating = settings.clone();
    mutating["mutate"] = true.into();
    mutating["loadBalancerClass"] = CLASS.into();
    Ok([
        Request {
            name: "a create",
            payload: inputs::payload(&typical, None, &settings),
            added_class: None,
            bar: Bar::AtMost(1.0),
        },
        Request {
            name: "an update that only scales",
            payload: inputs::payload(&inputs::scaled()?, Some(&typical), &settings),
            added_class: None,
            bar: Bar::AtMost(0.85),
        },
        Request {
            name: "a create with a default to add",
            payload: inputs::payload(&typical, None, &mutating),
            added_class: Some(CLASS),
            bar: Bar::AtMost(0.7),
        },
    ])
}

impl Request {
    /// A refusal, or a default that is not made, would be quick and measure nothing.
    fn expect_answer(&self, response: &[u8]) -> Result<()> {
        let response: Value = serde_json::from_slice(response)?;
        let service = &response["mutated_object"]["spec"]["listenersServiceTemplate"]["spec"];
        ensure!(
            response["accepted"] == true && service["loadBalancerClass"].as_str() == self.added_class,
            "{} got the wrong answer: {response}",
            self.name
        );
        Ok(())
    }
}
