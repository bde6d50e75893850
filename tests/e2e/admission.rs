//! What a user of kubectl sees, whichever host runs the rules.

use anyhow::{Context, Result, ensure};
use cluster::Cluster;
use cluster::tools::Printed;
use serde_json::{Value, json};

use crate::hosts::{LEGACY, Stage};
use crate::shipped::{example, questionable, verdict};
use crate::suite::{Scenario, scenarios};

pub const ENFORCING: &[Scenario<Stage>] = scenarios![
    a_broken_manifest_is_denied_with_every_message,
    a_mended_manifest_is_admitted_in_silence,
    a_warning_is_printed,
    a_default_is_stored_and_a_second_apply_changes_nothing,
    a_broken_resource_can_be_annotated_scaled_and_deleted,
    an_outage_blocks_changes_but_traps_nothing,
    no_password_is_printed_or_logged,
];

pub const WARN_ONLY: &[Scenario<Stage>] = scenarios![a_broken_manifest_is_admitted_with_warnings];

/// As installed by Helm, and from the plain manifests.
const OPERATORS: [&str; 2] = [
    "system:serviceaccount:emqx-operator-system:emqx-operator",
    "system:serviceaccount:emqx-operator-system:emqx-operator-controller-manager",
];

fn a_broken_manifest_is_denied_with_every_message(stage: &mut Stage) -> Result<()> {
    let broken = example("broken", "broken")?;
    let said = stage.cluster.send("apply", &broken)?.refusal()?;
    for line in verdict(&broken)?.denial().context("the library admits it")?.lines() {
        ensure!(said.contains(line), "`{line}` is not in: {said}");
    }
    ensure!(stage.cluster.get("emqx/broken").is_err(), "it was stored");
    Ok(())
}

fn a_mended_manifest_is_admitted_in_silence(stage: &mut Stage) -> Result<()> {
    let said = stage.cluster.send("apply", &example("mended", "mended")?)?.success()?.stderr;
    ensure!(said.is_empty(), "{said}");
    Ok(())
}

fn a_warning_is_printed(stage: &mut Stage) -> Result<()> {
    let object = questionable("questionable")?;
    let warning = verdict(&object)?.warnings().pop().context("the library has no warning")?;
    let said = stage.cluster.send("apply", &object)?.success()?.stderr;
    ensure!(
        said.starts_with("Warning:") && said.matches(&warning).count() == 1,
        "`{warning}` is not once in: {said}"
    );
    Ok(())
}

fn a_default_is_stored_and_a_second_apply_changes_nothing(stage: &mut Stage) -> Result<()> {
    let (cluster, object) = (&stage.cluster, example("defaulted", "defaulted")?);
    let said = cluster.send("apply", &object)?.success()?.stderr;
    ensure!(said.contains("defaulted:"), "the default is not announced: {said}");
    let stored = cluster.get("emqx/defaulted")?;
    ensure!(stored["spec"]["coreTemplate"]["spec"]["replicas"] == 2, "{stored}");
    // `replace` drops the default from the request, so the policy has to put it back.
    for verb in ["apply", "replace --save-config"] {
        cluster.send(verb, &object)?.success()?;
        let again = cluster.get("emqx/defaulted")?;
        let essence = |object: &Value| (object["spec"].clone(), object["metadata"]["generation"].clone());
        ensure!(essence(&again) == essence(&stored), "{verb} turned {stored} into {again}");
    }
    Ok(())
}

fn a_broken_resource_can_be_annotated_scaled_and_deleted(stage: &mut Stage) -> Result<()> {
    let (cluster, name) = (&stage.cluster, LEGACY[0]);
    cluster.kubectl(&format!("annotate emqx/{name} example.com/owner=iot"))?.success()?;
    cluster.kubectl(&format!("scale emqx/{name} --replicas 3"))?.success()?;
    let said = patch(cluster, name, &replicants(4))?.success()?.stderr;
    ensure!(said.contains("[template-without-spec]"), "the old fault is not mentioned: {said}");

    let spec = &cluster.get(&format!("emqx/{name}"))?["spec"];
    ensure!(spec["replicantTemplate"]["spec"]["replicas"] == 4, "{spec}");
    ensure!(spec["coreTemplate"]["spec"].is_null(), "a default started a roll-out: {spec}");

    let said = patch(cluster, name, &json!({"spec": {"replicantTemplate": {"spec": null}}}))?.refusal()?;
    ensure!(said.contains("spec.replicantTemplate.spec"), "a new fault is not named: {said}");
    delete(cluster, name)
}

fn an_outage_blocks_changes_but_traps_nothing(stage: &mut Stage) -> Result<()> {
    stage.during_an_outage(|stage| only_changes_are_blocked(&stage.cluster, LEGACY[1]))
}

fn no_password_is_printed_or_logged(stage: &mut Stage) -> Result<()> {
    let said = stage.cluster.send("create", &with_a_password("broken")?)?.refusal()?;
    stage.cluster.send("create", &with_a_password("defaulted")?)?.success()?;
    ensure!(!(said + &stage.log()).contains("hunter2"), "the password got out");
    Ok(())
}

fn with_a_password(file: &str) -> Result<Value> {
    let mut object = example(file, &format!("{file}-with-a-password"))?;
    object["spec"]["config"]["data"] = "dashboard.default_password = hunter2-hunter2".into();
    Ok(object)
}

fn only_changes_are_blocked(cluster: &Cluster, name: &str) -> Result<()> {
    let said = cluster.send("create", &with_a_password("mended")?)?.refusal()?;
    ensure!(said.contains("connection refused") && !said.contains("hunter2"), "{said}");
    patch(cluster, name, &replicants(3))?.refusal()?;

    cluster.kubectl(&format!("annotate emqx/{name} example.com/owner=iot"))?.success()?;
    for (operator, change) in OPERATORS.into_iter().zip([replicants(3), replicants(4)]) {
        cluster
            .kubectl(&format!("--as {operator} patch emqx/{name} --type merge --patch {change}"))?
            .success()?;
    }
    delete(cluster, name)
}

fn a_broken_manifest_is_admitted_with_warnings(stage: &mut Stage) -> Result<()> {
    let broken = example("broken", "broken")?;
    let said = stage.cluster.send("apply", &broken)?.success()?.stderr;
    for finding in verdict(&broken)?.findings {
        ensure!(said.contains(&format!("[{}]", finding.rule)), "{} is not in: {said}", finding.rule);
    }
    Ok(())
}

fn replicants(count: u8) -> Value {
    json!({"spec": {"replicantTemplate": {"spec": {"replicas": count}}}})
}

fn patch(cluster: &Cluster, name: &str, change: &Value) -> Result<Printed> {
    cluster.kubectl(&format!("patch emqx/{name} --type merge --patch {change}"))
}

/// Taking the finalizer off is an update, which is where a careless policy wedges a deletion.
fn delete(cluster: &Cluster, name: &str) -> Result<()> {
    cluster.kubectl(&format!("delete emqx/{name} --wait=false"))?.success()?;
    patch(cluster, name, &json!({"metadata": {"finalizers": null}}))?.success()?;
    let said = cluster.kubectl(&format!("get emqx/{name}"))?.refusal()?;
    ensure!(said.contains("NotFound"), "{said}");
    Ok(())
}
