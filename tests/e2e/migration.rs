//! What `migrate` makes of the real manifests that work, put to the API server with the operator's own CRDs.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use cluster::{Cluster, tools};
use serde_json::Value;

use crate::suite::{Need, Scenario, scenarios};

pub const TO_2_2: &[Scenario<Cluster>] = scenarios![every_migrated_v2beta1_file_passes_a_strict_dry_run];
pub const TO_2_3: &[Scenario<Cluster>] = scenarios![every_migrated_v2_file_passes_a_strict_dry_run];

const DRY_RUN: &str = "create --dry-run=server --validate=strict";

fn every_migrated_v2beta1_file_passes_a_strict_dry_run(cluster: &mut Cluster) -> Result<()> {
    dry_run(cluster, "2.2.29", "v2beta1")
}

fn every_migrated_v2_file_passes_a_strict_dry_run(cluster: &mut Cluster) -> Result<()> {
    dry_run(cluster, "2.3.0-rc.1", "v2")
}

fn dry_run(cluster: &Cluster, operator: &str, to: &str) -> Result<()> {
    let upstream = Need::Upstream.path()?;
    for kind in ["emqxes", "rebalances"] {
        cluster.define(&upstream.join(format!("crds/{operator}/apps.emqx.io_{kind}.yaml")))?;
    }
    let sources = tools::read(upstream.join("corpus/wild/SOURCES.tsv"))?;
    let rows = sources.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let (mut passed, mut failures, mut needs_migration) = (0, Vec::new(), false);
    for columns in rows.filter(|columns| columns.get(3).is_none_or(|note| note.is_empty())) {
        let old = tools::read(upstream.join("corpus/wild").join(columns[0]))?;
        let resource: Value = serde_norway::from_str(&old)?;
        let from = tools::text(&resource["apiVersion"]).rsplit('/').next().context("no version")?;
        let is_older = from == "v2alpha1" || from == "v2beta1" && to == "v2";
        if !is_older {
            continue;
        }
        let mut migrate = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
        let new = tools::run(migrate.args(["migrate", "-", "--write", "--to", to]), &old)?.stdout;
        ensure!(resource["kind"] != "EMQX" || new.contains(&format!("apps.emqx.io/{to}")), "{}", columns[0]);
        if let Some(namespace) = resource["metadata"]["namespace"].as_str() {
            // It may be there already.
            cluster.kubectl(&format!("create namespace {namespace}"))?;
        }
        match cluster.send(DRY_RUN, &new)?.success() {
            Ok(_) => passed += 1,
            Err(refusal) => failures.push(format!("{}: {refusal}", columns[0])),
        }
        if !needs_migration && resource["kind"] == "EMQX" {
            let relabelled = old.replace(&format!("apps.emqx.io/{from}"), &format!("apps.emqx.io/{to}"));
            needs_migration = cluster.send(DRY_RUN, &relabelled)?.stderr.contains("unknown field");
        }
    }
    ensure!(failures.is_empty(), "\n{}", failures.join("\n"));
    ensure!(needs_migration, "a new `apiVersion` alone passes too, so the dry run shows nothing");
    print!("{passed} files ... ");
    Ok(())
}
