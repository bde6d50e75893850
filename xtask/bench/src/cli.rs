//! `emqx-policy check` against kubeconform, which checks only a resource's shape, and the memory of `fix`.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::figures::{self, Bar};
use crate::inputs;
use crate::server::is_on_path;

const FILES: usize = 1_000;
const RESOURCES_IN_A_FILE: usize = 10;
const LIST_ITEMS: usize = 10_000;

pub fn run(cli: &Path, upstream: Option<&Path>) -> Result<()> {
    check(cli, upstream)?;
    fix_lists(cli)
}

fn check(cli: &Path, upstream: Option<&Path>) -> Result<()> {
    let count = FILES * RESOURCES_IN_A_FILE;
    let measure = format!("Checking {count} resources, against kubeconform");
    let Some(upstream) = upstream.filter(|_| is_on_path("kubeconform")) else {
        figures::skipped(&measure, "it needs kubeconform on PATH, and the CRD in EMQX_POLICY_UPSTREAM");
        return Ok(());
    };
    let folder = tempfile::tempdir()?;
    let (manifests, schema) = (folder.path().join("manifests"), folder.path().join("schema.json"));
    write_manifests(&manifests)?;
    fs::write(&schema, crd_schema(upstream)?.to_string())?;

    let mut ours = Command::new(cli);
    ours.args(["check", "--operator-version", "2.2.29"]).arg(&manifests);
    // With a schema location given, kubeconform looks nowhere else.
    let mut theirs = Command::new("kubeconform");
    let workers = std::thread::available_parallelism()?.to_string();
    theirs.args(["-summary", "-n", &workers, "-schema-location"]).arg(&schema).arg(&manifests);
    let admits_all = |command: &mut Command| {
        let output = command.output()?;
        let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        let summary = said.lines().last().unwrap_or_default();
        ensure!(
            output.status.success() && summary.contains(&count.to_string()),
            "{command:?} said: {summary}"
        );
        Ok(())
    };
    let times = figures::race(3, [&mut || admits_all(&mut ours), &mut || admits_all(&mut theirs)])?;
    figures::ratio_row(&measure, times, Bar::AtMost(1.0));
    Ok(())
}

fn fix_lists(cli: &Path) -> Result<()> {
    let item = format!("- {}\n", inputs::TYPICAL.trim_end().replace('\n', "\n  "));
    let yaml = format!("apiVersion: v1\nitems:\n{}kind: List\n", item.repeat(LIST_ITEMS));
    let json = json!({"apiVersion": "v1", "items": vec![inputs::typical()?; LIST_ITEMS], "kind": "List"});
    let folder = tempfile::tempdir()?;
    let list = folder.path().join("list");
    for (format, text) in [("YAML", yaml), ("JSON", format!("{json:#}"))] {
        fs::write(&list, &text)?;
        let (for_diff, for_write) =
            (memory_of_fix(cli, &list, &[])?, memory_of_fix(cli, &list, &["--write"])?);
        figures::row(
            &format!("Fixing a List of {LIST_ITEMS} resources as {format}: memory"),
            &format!(
                "{} MB of text; {for_diff:.0} MB for the diff, {for_write:.0} MB to write",
                text.len() / 1_000_000
            ),
            for_diff.max(for_write),
            " MB",
            Bar::AtMost(200.0),
        );
    }
    Ok(())
}

/// The peak, in MB.
fn memory_of_fix(cli: &Path, list: &Path, flags: &[&str]) -> Result<f64> {
    let mut fix = Command::new(cli)
        .arg("fix")
        .arg(list)
        .args(flags)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut notes = fix.stderr.take().context("no standard error")?;
    // It lists its fixes when the work is done, and cannot end before they are read.
    notes.read_exact(&mut [0])?;
    let peak = figures::memory_of(fix.id(), "VmHWM");
    let said = io::read_to_string(notes)?;
    let summary = said.lines().last().unwrap_or_default();
    ensure!(
        fix.wait()?.success() && summary.contains(&format!("{LIST_ITEMS} fixes")),
        "`fix` said: {summary}"
    );
    Ok(peak? / 1e6)
}

fn write_manifests(folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    for file in 0..FILES {
        let named = |resource: usize| {
            inputs::TYPICAL.replacen("name: broker\n", &format!("name: broker-{file}-{resource}\n"), 1)
        };
        let resources: Vec<String> = (0..RESOURCES_IN_A_FILE).map(named).collect();
        fs::write(folder.join(format!("{file}.yaml")), resources.join("---\n"))?;
    }
    Ok(())
}

fn crd_schema(upstream: &Path) -> Result<Value> {
    let crd: Value =
        serde_norway::from_str(&fs::read_to_string(upstream.join("crds/2.2.29/apps.emqx.io_emqxes.yaml"))?)?;
    let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    let served = versions.find(|version| version["name"] == "v2beta1").context("the CRD has no v2beta1")?;
    Ok(served["schema"]["openAPIV3Schema"].clone())
}
