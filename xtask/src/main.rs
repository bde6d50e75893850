//! Build tooling. Run it from the project's root, as `cargo run --package xtask -- TASK`.

mod add_release;
mod annotate;
mod artifacthub;
mod crd_facts;
mod export_schema;
mod facts_file;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Add EMQX builds to the schema tables in data/broker, or replace ones that are there
    AddRelease(add_release::Args),
    /// Embed metadata.yml in the Kubewarden module
    Annotate(annotate::Args),
    /// Write artifacthub-pkg.yml from metadata.yml and questions-ui.yml
    Artifacthub(artifacthub::Args),
    /// Derive data/crd/released.txt from a clone of the operator
    CrdFacts(crd_facts::Args),
    /// Write the facts file of an installed EMQX, for add-release
    ExportSchema(export_schema::Args),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::AddRelease(args) => add_release::run(&args),
        Task::Annotate(args) => annotate::run(&args),
        Task::Artifacthub(args) => artifacthub::run(&args),
        Task::CrdFacts(args) => crd_facts::run(&args),
        Task::ExportSchema(args) => export_schema::run(&args),
    }
}
