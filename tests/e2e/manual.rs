//! The manual's walk through the examples, with the real Kustomize and Helm: each command prints what the page shows,
//! once the diffs above it are made.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<TempDir>] = scenarios![the_examples_go_from_a_finding_to_its_mend];

fn the_examples_go_from_a_finding_to_its_mend(scratch: &mut TempDir) -> Result<()> {
    ensure!(Command::new("cp").args(["-R", "examples"]).arg(scratch.path()).status()?.success());
    let page = fs::read_to_string("docs/deployments.md")?;
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        if let Some(session) = block.strip_prefix("console\n$ emqx-policy ") {
            let (arguments, shown) = session.split_once('\n').context("no output")?;
            let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
            let output = command.args(arguments.split(' ')).current_dir(&scratch).output()?;
            let printed = String::from_utf8([output.stderr, output.stdout].concat())?;
            ensure!(printed == shown, "`{arguments}` prints:\n{printed}");
            commands += 1;
        } else if let Some(diff) = block.strip_prefix("diff\n") {
            diff.split("--- ").skip(1).try_for_each(|change| make(change, scratch.path()))?;
        }
    }
    ensure!(commands > 0, "the page shows no command");
    Ok(())
}

/// `change` is a file's path, and then the lines of one hunk.
fn make(change: &str, folder: &Path) -> Result<()> {
    let (path, hunk) = change.split_once('\n').context("no hunk")?;
    let without = |mark| -> String {
        hunk.split_inclusive('\n').filter(|line| !line.starts_with(mark)).map(|line| &line[1..]).collect()
    };
    let (path, before, after) = (folder.join(path), without('+'), without('-'));
    let text = fs::read_to_string(&path)?;
    ensure!(text.contains(&before), "{} lacks:\n{before}", path.display());
    Ok(fs::write(path, text.replacen(&before, &after, 1))?)
}
