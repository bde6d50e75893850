//! Build tooling. Run it from the project's root, as `cargo run --package xtask -- TASK`.

mod annotate;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Embed metadata.yml in the Kubewarden module
    Annotate(annotate::Args),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Annotate(args) => annotate::run(&args),
    }
}
