//! `emqx-policy check` against kubeconform, which checks only a resource's shape.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::figures::{self, Bar};
use crate::inputs;
use crate::server::is_on_path;

const FILES: usize = 1_000;
const RESOURCES_IN_A_FILE: usize = 10;

pub fn run(cli: &Path, upstream: Option<&Path>) -> Result<()> {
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
