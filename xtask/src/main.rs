//! Build tooling. Run it from the project's root, as `cargo run --package xtask -- TASK`.

mod annotate;
mod crd_facts;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Embed metadata.yml in the Kubewarden module
    Annotate(annotate::Args),
    /// Derive data/crd/released.txt from a clone of the operator
    CrdFacts(crd_facts::Args),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Annotate(args) => annotate::run(&args),
        Task::CrdFacts(args) => crd_facts::run(&args),
    }
}
