//! The plain files and the chart agree, and are valid for the API server and for the engines' own CRDs.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use cluster::Cluster;
use cluster::tools::{self, text};
use serde_json::{Value, json};

use crate::hosts::{Host, Rollout, Source};
use crate::shipped::of_kind;
use crate::suite::{Need, Scenario, scenarios};

pub const BUILT_IN: &[Scenario<Cluster>] =
    scenarios![the_server_meets_the_restricted_pod_security_standard, the_files_agree_with_the_chart];
pub const ENGINES: &[Scenario<Cluster>] = scenarios![the_policies_are_valid_for_kubewarden_and_gatekeeper];

const ROLLOUTS: [Rollout; 3] = [Rollout::WarnOnly, Rollout::Enforcing, Rollout::LookingUp];

fn the_server_meets_the_restricted_pod_security_standard(cluster: &mut Cluster) -> Result<()> {
    for rollout in ROLLOUTS {
        let mut manifests = Source::Files.manifests(cluster, Host::Webhook, rollout)?;
        manifests.retain(|manifest| manifest["apiVersion"] != "cert-manager.io/v1");
        // The namespace asks for a warning about any workload that falls short.
        let said = cluster.apply_all(&manifests)?.stderr;
        ensure!(said.is_empty(), "{said}");
    }
    Ok(())
}

/// kubectl's strict validation refuses a field that the CRD does not have.
fn the_policies_are_valid_for_kubewarden_and_gatekeeper(cluster: &mut Cluster) -> Result<()> {
    cluster.define(&Need::Upstream.path()?.join("engine-crds"))?;
    for (source, rollout) in
        [Source::Files, Source::Chart].into_iter().flat_map(|it| ROLLOUTS.map(|rollout| (it, rollout)))
    {
        cluster.apply_all(&source.manifests(cluster, Host::PolicyServer, rollout)?)?;
        let manifests = source.manifests(cluster, Host::Gatekeeper, rollout)?;
        cluster.apply_all(
            &[of_kind(&manifests, "ConstraintTemplate"), of_kind(&manifests, "Provider")].concat(),
        )?;
    }
    for file in ["assign.yaml", "assign-claims.yaml"] {
        cluster.send("apply", &tools::read(format!("policies/gatekeeper/{file}"))?)?.success()?;
    }
    Ok(())
}

fn the_files_agree_with_the_chart(cluster: &mut Cluster) -> Result<()> {
    for host in [Host::Webhook, Host::PolicyServer, Host::Gatekeeper] {
        // For the other two, the files have no warn mode but the setting `enforce`.
        for rollout in
            ROLLOUTS.into_iter().filter(|it| *it != Rollout::WarnOnly || host == Host::PolicyServer)
        {
            let [files, chart] = [Source::Files, Source::Chart].map(|source| {
                let mut manifests = source.manifests(cluster, host, rollout)?;
                // Helm makes the namespace, and under Gatekeeper the chart takes an issuer of the user's.
                manifests.retain(|it| it["kind"] != "Namespace");
                manifests.retain(|it| host != Host::Gatekeeper || it["apiVersion"] != "cert-manager.io/v1");
                manifests.into_iter().map(essence).collect::<Result<BTreeMap<_, _>>>()
            });
            let difference = json_patch::diff(&json!(files?), &json!(chart?));
            ensure!(
                difference.is_empty(),
                "for {host:?} and {rollout:?}, the chart differs by {difference:#}"
            );
        }
    }
    Ok(())
}

/// An object's name and content, less what Helm and Kustomize do in their own ways.
fn essence(mut object: Value) -> Result<(String, Value)> {
    let metadata = object["metadata"].take();
    let name = match text(&metadata["name"]) {
        "emqx-enforce" => "emqx-validate",
        "emqx-scale-enforce" => "emqx-scale",
        hashed if hashed.starts_with("emqx-policy-settings") => "emqx-policy-settings",
        name => name,
    };
    object["injects"] = metadata["annotations"]["cert-manager.io/inject-ca-from"].clone();
    match text(&object["kind"]) {
        // The components turn two settings on with arguments, since they cannot edit the file.
        "ConfigMap" => {
            let settings: Value = serde_norway::from_str(text(&object["data"]["settings.yaml"]))?;
            object["data"] = json!([settings["operatorVersion"], settings["enforce"]]);
        }
        "Deployment" => {
            let template = &mut object["spec"]["template"];
            template["metadata"]["annotations"].take();
            template["spec"]["volumes"][1]["configMap"]["name"].take();
            if let Value::Array(arguments) = &mut template["spec"]["containers"][0]["args"] {
                arguments.retain(|it| it != "--mutate" && !text(it).starts_with("--lookups="));
            }
        }
        // The chart spells out two defaults.
        "ClusterAdmissionPolicy" => {
            let spec = &mut object["spec"];
            spec["policyServer"] = spec["policyServer"].as_str().unwrap_or("default").into();
            spec["settings"]["enforce"] = (spec["settings"]["enforce"] != false).into();
        }
        _ => {}
    }
    Ok((format!("{} {} {name}", text(&object["kind"]), text(&metadata["namespace"])), object))
}
