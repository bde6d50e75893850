//! Measures the built module and CLI against their baselines, and prints a Markdown table.

mod api_server;
mod cli;
mod figures;
mod inputs;
mod inside;
mod lsp;
mod module;
mod parser;
mod policy_server;
mod scaling;
mod serve;
mod server;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Args {
    /// The annotated module
    #[arg(long)]
    module: PathBuf,
    /// The annotated module of the minimal policy
    #[arg(long)]
    minimal: PathBuf,
    /// The annotated module of an earlier revision; it is absent if the history lacks that
    #[arg(long)]
    baseline: PathBuf,
    /// The command line tool
    #[arg(long)]
    cli: PathBuf,
    /// A folder with `corpus/wild` and `crds`
    #[arg(long)]
    upstream: Option<PathBuf>,
    /// The benchmarks to run; all of them if none is named
    only: Vec<Benchmark>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    Module,
    Inside,
    PolicyServer,
    ApiServer,
    Parser,
    Cli,
    Lsp,
    Scaling,
    Serve,
}

fn main() -> Result<()> {
    let args = Args::parse();
    figures::heading();
    for benchmark in if args.only.is_empty() { Benchmark::value_variants() } else { &args.only } {
        match benchmark {
            Benchmark::Module => module::run(&args.module, &args.minimal),
            Benchmark::Inside => inside::run(&args.module, &args.baseline),
            Benchmark::PolicyServer => policy_server::run(&args.module, &args.minimal),
            Benchmark::ApiServer => api_server::run(&args.module, &args.minimal),
            Benchmark::Parser => parser::run(args.upstream.as_deref()),
            Benchmark::Cli => cli::run(&args.cli, args.upstream.as_deref()),
            Benchmark::Lsp => lsp::run(&args.cli),
            Benchmark::Scaling => scaling::run(&args.module),
            Benchmark::Serve => serve::run(&args.cli),
        }?;
    }
    Ok(())
}
