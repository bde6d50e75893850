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
const NEIGHBOURS: &str = include_str!("../neighbours.yaml");

pub fn run(cli: &Path, upstream: Option<&Path>) -> Result<()> {
    let count = FILES * RESOURCES_IN_A_FILE;
    check(&format!("Checking {count} resources, against kubeconform"), cli, upstream, alone)?;
    let measure = format!("Checking {count} resources with three neighbours each, against kubeconform");
    check(&measure, cli, upstream, with_neighbours)?;
    growth(cli)?;
    fix_lists(cli)
}

/// The text of one resource, whose names all end in this.
type Manifest = fn(&str) -> String;

fn alone(ending: &str) -> String {
    inputs::TYPICAL.replacen("name: broker\n", &format!("name: broker-{ending}\n"), 1)
}

pub fn with_neighbours(ending: &str) -> String {
    let from = "      envFrom: [{configMapRef: {name: broker-tuning}}]\n      env:\n";
    let text = [&alone(ending).replacen("      env:\n", from, 1), NEIGHBOURS].join("---\n");
    ["dashboard", "tls", "tuning"]
        .iter()
        .fold(text, |text, it| text.replace(&format!("broker-{it}"), &format!("{it}-{ending}")))
}

fn check(measure: &str, cli: &Path, upstream: Option<&Path>, manifest: Manifest) -> Result<()> {
    let Some(upstream) = upstream.filter(|_| is_on_path("kubeconform")) else {
        figures::skipped(measure, "it needs kubeconform on PATH, and the CRD in EMQX_POLICY_UPSTREAM");
        return Ok(());
    };
    let folder = tempfile::tempdir()?;
    let (manifests, schemas) = (folder.path().join("manifests"), folder.path());
    write_manifests(&manifests, FILES, manifest)?;
    fs::write(schemas.join("emqx.json"), crd_schema(upstream)?.to_string())?;

    let mut ours = checking(cli, &manifests);
    // With a schema location given, kubeconform looks nowhere else. It only parses the kinds that have none there.
    let mut theirs = Command::new("kubeconform");
    let workers = std::thread::available_parallelism()?.to_string();
    theirs.args(["-summary", "-ignore-missing-schemas", "-n", &workers, "-schema-location"]);
    theirs.arg(schemas.join("{{.ResourceKind}}.json")).arg(&manifests);
    let count = FILES * RESOURCES_IN_A_FILE;
    let (checked, valid) = (format!("Checked {count} "), format!("Valid: {count},"));
    let times = figures::race(3, [&mut || admits(&mut ours, &checked), &mut || admits(&mut theirs, &valid)])?;
    figures::ratio_row(measure, times, Bar::AtMost(1.0));
    Ok(())
}

fn checking(cli: &Path, manifests: &Path) -> Command {
    let mut command = Command::new(cli);
    command.args(["check", "--operator-version", "2.2.29"]).arg(manifests);
    command
}

fn admits(command: &mut Command, in_summary: &str) -> Result<()> {
    let output = command.output()?;
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    let summary = said.lines().last().unwrap_or_default();
    ensure!(output.status.success() && summary.contains(in_summary), "{command:?} said: {summary}");
    Ok(())
}

fn growth(cli: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [large, small] = ["large", "small"].map(|name| folder.path().join(name));
    write_manifests(&large, FILES, with_neighbours)?;
    write_manifests(&small, FILES / 10, with_neighbours)?;
    let check = |manifests| admits(&mut checking(cli, manifests), "0 errors");
    let times = figures::race(3, [&mut || check(&large), &mut || check(&small)])?;
    figures::ratio_row("Ten times the resources and neighbours in files: time", times, Bar::AtMost(12.0));

    let [large, small] = [memory_of_check(cli, &large)?, memory_of_check(cli, &small)?];
    let sizes = format!("{large:.0} MB against {small:.0} MB");
    figures::row(
        "Ten times the resources and neighbours in files: memory",
        &sizes,
        large / small,
        "×",
        Bar::AtMost(12.0),
    );
    Ok(())
}

/// The peak, in MB.
fn memory_of_check(cli: &Path, manifests: &Path) -> Result<f64> {
    let mut check = checking(cli, manifests).args(["--format", "json"]).stdout(Stdio::piped()).spawn()?;
    let mut report = check.stdout.take().context("no standard output")?;
    // It prints when the work is done, and cannot end before that is read.
    report.read_exact(&mut [0])?;
    let peak = figures::memory_of(check.id(), "VmHWM");
    io::copy(&mut report, &mut io::sink())?;
    ensure!(check.wait()?.success(), "`check` denied a resource");
    Ok(peak? / 1e6)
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

pub fn write_manifests(folder: &Path, files: usize, manifest: Manifest) -> Result<()> {
    fs::create_dir(folder)?;
    for file in 0..files {
        let resources: Vec<String> =
            (0..RESOURCES_IN_A_FILE).map(|it| manifest(&format!("{file}-{it}"))).collect();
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
