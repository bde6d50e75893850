//! Writes the facts file of an installed EMQX, by calling its own schema modules.

mod describe;
mod dump;
mod erlang;
mod reflected;
mod release;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::facts_file::File;
use release::Release;

#[derive(clap::Args)]
pub struct Args {
    /// An unpacked release, such as /opt/emqx
    folder: PathBuf,
    /// The facts file to write
    #[arg(long)]
    output: PathBuf,
    /// The Erlang to use instead of the release's own; it must be at least as new
    #[arg(long)]
    erl: Option<PathBuf>,
    /// The upstream commit to record, which a release does not know
    #[arg(long, default_value = "unknown")]
    commit: String,
}

pub fn run(args: &Args) -> Result<()> {
    let release = Release::read(&args.folder)?;
    let erl = args.erl.clone().unwrap_or_else(|| release.erl.clone());
    let dump = erlang::dump(&erl, &release)?;
    let file = File {
        version: release.number().into(),
        edition: release.edition().into(),
        tag: release.tag(),
        commit: args.commit.clone(),
        roots: describe::fields(&dump.roots),
        structs: describe::structs(&dump.structs)?,
    };
    fs::write(&args.output, serde_json::to_string_pretty(&file)? + "\n")
        .with_context(|| format!("cannot write {}", args.output.display()))
}
