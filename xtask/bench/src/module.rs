//! The module against a minimal policy, with a fresh instance for each request.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use module_host::Module;
use serde_json::Value;

use crate::figures::{self, Bar, MIB};
use crate::inputs;

const ROUNDS: usize = 3_000;

pub fn run(module: &Path, minimal: &Path) -> Result<()> {
    let [size, minimal_size] = [fs::metadata(module)?.len(), fs::metadata(minimal)?.len()];
    let sizes = format!("{size} bytes; the minimal policy has {minimal_size}");
    figures::row("Size of the module", &sizes, size as f64 / MIB, " MiB", Bar::AtMost(1.0));

    let (module, minimal) = (Module::load(module)?, Module::load(minimal)?);
    let (stored, scaled) = (inputs::typical()?, inputs::scaled()?);
    for (measure, object, old) in [
        ("Creating the typical manifest, against the minimal policy", &stored, None),
        ("Changing its `spec`, against the minimal policy", &scaled, Some(&stored)),
    ] {
        let payload = inputs::payload(object, old, &inputs::settings());
        for policy in [&module, &minimal] {
            expect_verdict(policy, &payload, true)?;
        }
        let call = |policy: &Module| policy.call("validate", &payload).map(drop);
        let times = figures::race(ROUNDS, [&mut || call(&module), &mut || call(&minimal)])?;
        figures::ratio_row(measure, times, Bar::AtMost(2.0));
    }
    Ok(())
}

/// An early refusal would be quick, and measure nothing.
pub fn expect_verdict(module: &Module, payload: &[u8], accepted: bool) -> Result<()> {
    let response: Value = serde_json::from_slice(&module.call("validate", payload)?)?;
    ensure!(response["accepted"] == accepted, "the benchmark's input got the wrong verdict: {response}");
    Ok(())
}
