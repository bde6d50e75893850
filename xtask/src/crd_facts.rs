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
    /// The tag of a release candidate, such as 2.3.0-rc.1, to take for the release after the last final tag
    #[arg(long, value_name = "TAG")]
    candidate: Option<String>,
    /// The file to write
    #[arg(long, default_value = "data/crd/released.txt")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let mut releases = releases(&args.operator)?;
    releases.extend(args.candidate.clone());
    ensure!(!releases.is_empty(), "{} has no release tags from 2.0.0 on", args.operator.display());
    let mut history = History::default();
    for (index, tag) in releases.iter().enumerate() {
        let present = git(&args.operator, &["ls-tree", "--name-only", &format!("{tag}:{CRD_FOLDER}")])?;
        for file in present.lines().filter(|file| CRD_FILES.contains(file)) {
            let path = format!("{tag}:{CRD_FOLDER}/{file}");
            let mut crd: Value = serde_norway::from_str(&git(&args.operator, &["show", &path])?)?;
            if file == CRD_FILES[0] {
                add_compatible_versions(&mut crd, &args.operator, tag)?;
            }
            for (api, root) in schema::served(&crd).with_context(|| format!("in {path}"))? {
                history.add(index, api, &root);
            }
        }
    }
    let names: Vec<String> = releases.iter().map(|tag| release_of(tag).into()).collect();
    std::fs::write(&args.output, history.print(&names))
        .with_context(|| format!("cannot write {}", args.output.display()))
}

fn release_of(tag: &str) -> &str {
    tag.split_once('-').map_or(tag, |(release, _)| release)
}

/// From 2.3 the older API versions are not in the CRD's file. Kustomize appends them from JSON patches.
fn add_compatible_versions(crd: &mut Value, clone: &Path, tag: &str) -> Result<()> {
    for file in git(clone, &["ls-tree", "--name-only", tag, "config/crd/compat/"])?.lines() {
        let patch: Vec<Value> = serde_norway::from_str(&git(clone, &["show", &format!("{tag}:{file}")])?)?;
        for operation in patch {
            ensure!(
                operation["op"] == "add" && operation["path"] == "/spec/versions/-",
                "{file} does more than add a version"
            );
            crd["spec"]["versions"].as_array_mut().context("no versions")?.push(operation["value"].clone());
        }
    }
    Ok(())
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
