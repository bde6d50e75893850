//! Turns `data/broker` into static tables, so that nothing is built when the policy starts.

mod facts;
mod models;
mod pool;
mod tables;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data/broker");
    announce_upstream();
    let read = |name: &str| {
        fs::read_to_string(format!("data/broker/{name}"))
            .with_context(|| format!("cannot read data/broker/{name}"))
    };
    let builds = facts::read_builds(&read("builds.txt")?)?;
    let structs = facts::read_structs(&read("schema.txt")?, &builds).context("in schema.txt")?;
    // The Kubewarden module has no room for them.
    let defaults = env::var_os("CARGO_FEATURE_MANIFEST")
        .map(|_| facts::read_structs(&read("defaults.txt")?, &builds).context("in defaults.txt"))
        .transpose()?;
    let tables = tables::source(&structs, defaults.as_ref(), &models::Models::read(&read("models.txt")?)?)?;

    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    fs::write(out.join("builds.rs"), builds_source(&builds))?;
    fs::write(out.join("schema.rs"), tables)?;
    Ok(())
}

/// Sets `cfg(has_upstream)`, since a test can be marked as ignored only while it is compiled.
fn announce_upstream() {
    println!("cargo::rerun-if-env-changed=EMQX_POLICY_UPSTREAM");
    println!("cargo::rustc-check-cfg=cfg(has_upstream)");
    if env::var_os("EMQX_POLICY_UPSTREAM").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=has_upstream");
    }
}

fn builds_source(builds: &[facts::Build]) -> String {
    let entry = |build: &facts::Build| {
        let [major, minor, patch] = build.number;
        let edition = if build.edition == "ce" { "OpenSource" } else { "Enterprise" };
        format!("// {}\n(v({major}, {minor}, {patch}), Edition::{edition}),\n", build.source)
    };
    format!("&[\n{}]\n", builds.iter().map(entry).collect::<String>())
}
