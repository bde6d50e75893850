//! Derives `data/crd/released.txt` from the CRDs at the release tags of a clone of the operator.

mod history;
mod schema;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use history::History;

const CRD_FILES: [&str; 2] = ["apps.emqx.io_emqxes.yaml", "apps.emqx.io_rebalances.yaml"];
const CRD_FOLDER: &str = "config/crd/bases";

#[derive(clap::Args)]
pub struct Args {
    /// A clone of the EMQX Operator's repository, with its tags
    operator: PathBuf,
    /// The file to write
    #[arg(long, default_value = "data/crd/released.txt")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let releases = releases(&args.operator)?;
    ensure!(!releases.is_empty(), "{} has no release tags from 2.0.0 on", args.operator.display());
    let mut history = History::default();
    for (index, release) in releases.iter().enumerate() {
        let present = git(&args.operator, &["ls-tree", "--name-only", &format!("{release}:{CRD_FOLDER}")])?;
        for file in present.lines().filter(|file| CRD_FILES.contains(file)) {
            let path = format!("{release}:{CRD_FOLDER}/{file}");
            let crd: Value = serde_norway::from_str(&git(&args.operator, &["show", &path])?)?;
            for (api, root) in schema::served(&crd).with_context(|| format!("in {path}"))? {
                history.add(index, api, &root);
            }
        }
    }
    std::fs::write(&args.output, history.print(&releases))
        .with_context(|| format!("cannot write {}", args.output.display()))
}

/// The tags of final releases that have the EMQX kind, oldest first.
fn releases(clone: &Path) -> Result<Vec<String>> {
    let is_wanted = |tag: &&str| {
        let numbers: Result<Vec<u16>, _> = tag.split('.').map(str::parse).collect();
        matches!(numbers.as_deref(), Ok([major, _, _]) if *major >= 2)
    };
    Ok(git(clone, &["tag", "--sort=version:refname"])?.lines().filter(is_wanted).map(String::from).collect())
}

fn git(clone: &Path, arguments: &[&str]) -> Result<String> {
    let output =
        Command::new("git").arg("-C").arg(clone).args(arguments).output().context("cannot run git")?;
    ensure!(
        output.status.success(),
        "git {}: {}",
        arguments.join(" "),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}
