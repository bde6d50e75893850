//! What only Gatekeeper has: its audit, and Assign.

use std::net::TcpListener;

use anyhow::{Result, ensure};
use cluster::tools::{self, items, text};
use serde_json::json;
use testbed::eventually;

use crate::hosts::{LEGACY, Stage};
use crate::shipped::example;
use crate::suite::{Scenario, scenarios};

pub const ENFORCING: &[Scenario<Stage>] = scenarios![a_hung_provider_denies_before_gatekeeper_times_out];

pub const WARN_ONLY: &[Scenario<Stage>] =
    scenarios![audit_finds_a_stored_fault, assign_defaults_on_creation_only];

/// Both constraints ask the provider. If each waited for its own timeout, the request would be admitted.
fn a_hung_provider_denies_before_gatekeeper_times_out(stage: &mut Stage) -> Result<()> {
    let as_in_the_chart = json!({"webhooks": [{"name": "admit.gatekeeper.sh", "timeoutSeconds": 3}]});
    stage
        .cluster
        .kubectl(&format!("patch validatingwebhookconfiguration/gatekeeper --patch {as_in_the_chart}"))?
        .success()?;
    stage.during_an_outage(|stage| {
        let _never_answers = TcpListener::bind(stage.judge.address)?;
        let said = eventually("a denial", || {
            stage.cluster.send("create --dry-run=server", &example("mended", "hung")?)?.refusal()
        })?;
        ensure!(said.contains("could not judge this resource") && said.contains("deadline"), "{said}");
        Ok(())
    })
}

fn audit_finds_a_stored_fault(stage: &mut Stage) -> Result<()> {
    eventually("the audit", || {
        let status = &stage.cluster.get("emqxpolicy/emqx-warnings")?["status"];
        let mut violations = items(&status["violations"]).iter();
        let is_found = violations.any(|found| {
            found["name"] == LEGACY[0] && text(&found["message"]).contains("spec.coreTemplate.spec")
        });
        ensure!(is_found, "{status}");
        Ok(())
    })
}

fn assign_defaults_on_creation_only(stage: &mut Stage) -> Result<()> {
    let cluster = &stage.cluster;
    for file in ["assign.yaml", "assign-claims.yaml"] {
        cluster.send("apply", &tools::read(format!("policies/gatekeeper/{file}"))?)?.success()?;
    }
    let size = json!({"requests": {"storage": "1Gi"}});
    let claim = json!({"resources": size, "accessModes": ["ReadWriteOnce"], "volumeMode": "Filesystem"});
    let chosen = json!({"replicas": 3, "volumeClaimTemplates": {"accessModes": ["ReadWriteOncePod"], "volumeMode": "Block"}});
    for (written, stored) in [
        (json!({}), json!({"spec": {"replicas": 2}})),
        (
            json!({"spec": {"volumeClaimTemplates": {"resources": size}}}),
            json!({"spec": {"volumeClaimTemplates": claim}}),
        ),
        (json!({"spec": chosen}), json!({"spec": chosen})),
        (json!({"spec": {}}), json!({"spec": {}})),
    ] {
        let mut object = example("mended", "assigned")?;
        object["spec"]["coreTemplate"] = written;
        eventually("the mutators", || {
            let created = cluster.send("create --dry-run=server --output json", &object)?.json()?;
            ensure!(created["spec"]["coreTemplate"] == stored, "{created}");
            Ok(())
        })?;
    }
    let updated = cluster
        .kubectl(&format!("annotate emqx/{} example.com/owner=iot --output json", LEGACY[0]))?
        .json()?;
    ensure!(updated["spec"]["coreTemplate"]["spec"].is_null(), "an update was mutated: {updated}");
    Ok(())
}
