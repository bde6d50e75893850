//! What only Kubewarden has: its audit endpoint, and kwctl.

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use cluster::tools::{self, Printed, command, run, text};
use serde_json::{Value, json};
use testbed::Client;

use crate::case::request;
use crate::hosts::{LEGACY, Stage};
use crate::registry::Registry;
use crate::shipped::{example, questionable, verdict};
use crate::suite::{Scenario, scenarios};

pub const AUDIT: &[Scenario<Stage>] = scenarios![audit_finds_a_stored_fault];

pub const KWCTL: &[Scenario<Registry>] = scenarios![
    it_reads_the_metadata,
    it_scaffolds_the_entry_for_artifact_hub,
    it_denies_warns_and_admits_as_the_library_does,
    it_defaults_a_new_resource_and_leaves_a_stored_one,
    it_refuses_unknown_settings,
];

/// The request is the audit scanner's: a creation of the stored object, with the kind in place of the plural.
fn audit_finds_a_stored_fault(stage: &mut Stage) -> Result<()> {
    let mut request = request(&stage.cluster.get(&format!("emqx/{}", LEGACY[0]))?, None);
    request["resource"]["resource"] = "EMQX".into();
    let client = Client::new(stage.judge.address, &stage.cluster.authority, None)?;
    let response = &client.post("/audit/emqx-audit", &json!({"request": request}))?.json()?["response"];
    // The scanner takes code 500 for a fault of the policy.
    ensure!(response["allowed"] == false && response["status"]["code"] == 403, "{response}");
    ensure!(text(&response["status"]["message"]).contains("[template-without-spec]"), "{response}");
    Ok(())
}

fn it_reads_the_metadata(registry: &mut Registry) -> Result<()> {
    let printed = kwctl(registry, "inspect --output yaml", "")?.success()?.stdout;
    let metadata: Value = serde_norway::from_str(&printed)?;
    ensure!(metadata["protocolVersion"] == "v1" && metadata["mutating"] == true, "{metadata}");
    ensure!(
        metadata["annotations"]["io.kubewarden.policy.version"] == env!("CARGO_PKG_VERSION"),
        "{metadata}"
    );
    Ok(())
}

fn it_scaffolds_the_entry_for_artifact_hub(registry: &mut Registry) -> Result<()> {
    let arguments = "scaffold artifacthub --metadata-path metadata.yml --questions-path questions-ui.yml";
    let printed =
        run(command("kwctl", ".", arguments).env("HOME", registry.folder.path()), "")?.success()?.stdout;
    let [theirs, ours] = [printed, tools::read("artifacthub-pkg.yml")?].map(|yaml| {
        let mut entry: Value = serde_norway::from_str(&yaml)?;
        entry["createdAt"].take();
        // The commands are the same, and the words round them are this project's.
        entry["install"] = text(&entry["install"]).lines().filter(|line| line.starts_with("kwctl")).collect();
        anyhow::Ok(entry)
    });
    let difference = json_patch::diff(&ours?, &theirs?);
    ensure!(difference.is_empty(), "kwctl's differs by {difference:#}");
    Ok(())
}

fn it_denies_warns_and_admits_as_the_library_does(registry: &mut Registry) -> Result<()> {
    for object in [example("broken", "broken")?, questionable("questionable")?, example("mended", "mended")?]
    {
        let expected = verdict(&object)?;
        let response =
            judge(registry, &request(&object, None), &json!({"operatorVersion": "2.2.29"}))?.json()?;
        let warnings = Some(expected.warnings()).filter(|lines| !lines.is_empty());
        let said = json!([response["allowed"], response["status"]["message"], response["warnings"]]);
        ensure!(said == json!([expected.allowed, expected.denial(), warnings]), "{response}");
    }
    Ok(())
}

fn it_defaults_a_new_resource_and_leaves_a_stored_one(registry: &mut Registry) -> Result<()> {
    let (object, settings) = (example("defaulted", "defaulted")?, json!({"mutate": true}));
    let created = judge(registry, &request(&object, None), &settings)?.json()?;
    let patch: Value = serde_json::from_slice(&BASE64_STANDARD.decode(text(&created["patch"]))?)?;
    ensure!(
        patch == json!([{"op": "add", "path": "/spec/coreTemplate/spec", "value": {"replicas": 2}}]),
        "{patch}"
    );
    let updated = judge(registry, &request(&object, Some(&object)), &settings)?.json()?;
    ensure!(updated["allowed"] == true && updated["patch"].is_null(), "{updated}");
    Ok(())
}

fn it_refuses_unknown_settings(registry: &mut Registry) -> Result<()> {
    let said =
        judge(registry, &request(&example("mended", "mended")?, None), &json!({"mutat": true}))?.refusal()?;
    ensure!(said.contains("the nearest valid one is `mutate`"), "{said}");
    Ok(())
}

fn judge(registry: &Registry, request: &Value, settings: &Value) -> Result<Printed> {
    kwctl(registry, &format!("run --request-path - --settings-json {settings}"), &request.to_string())
}

/// Runs kwctl on the module that it pulls from the registry, with a store of its own.
fn kwctl(registry: &Registry, arguments: &str, input: &str) -> Result<Printed> {
    let folder = registry.folder.path();
    std::fs::write(folder.join("sources.yaml"), json!({"insecure_sources": [registry.address]}).to_string())?;
    let invoke = |arguments: &str, input: &str| {
        let arguments = format!("{arguments} --sources-path sources.yaml registry://{}", registry.tag);
        let mut kwctl = command("kwctl", folder, &arguments);
        run(kwctl.env("HOME", folder).env("XDG_CACHE_HOME", folder).env_remove("KUBECONFIG"), input)
    };
    invoke("pull", "")?.success()?;
    invoke(arguments, input)
}
