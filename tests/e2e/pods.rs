//! The fixtures of `pod-field-invalid`, and the sidecars of `mount-invalid`, put to the real API server as a pod and a claim.

use anyhow::{Result, ensure};
use cluster::Cluster;
use serde_json::{Value, json};

use crate::case::{Expect, cases_of};
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Cluster>] = scenarios![pod_fields_are_refused_exactly_when_the_rule_says_so];

/// A template's fields by their names in the broker's container, and in the pod.
const IN_CONTAINER: [(&str, &str); 10] = [
    ("ports", "ports"),
    ("env", "env"),
    ("envFrom", "envFrom"),
    ("resources", "resources"),
    ("livenessProbe", "livenessProbe"),
    ("readinessProbe", "readinessProbe"),
    ("startupProbe", "startupProbe"),
    ("lifecycle", "lifecycle"),
    ("containerSecurityContext", "securityContext"),
    ("extraVolumeMounts", "volumeMounts"),
];
const IN_POD: [(&str, &str); 7] = [
    ("podSecurityContext", "securityContext"),
    ("extraVolumes", "volumes"),
    ("initContainers", "initContainers"),
    ("tolerations", "tolerations"),
    ("nodeSelector", "nodeSelector"),
    ("affinity", "affinity"),
    ("topologySpreadConstraints", "topologySpreadConstraints"),
];

fn pod_fields_are_refused_exactly_when_the_rule_says_so(cluster: &mut Cluster) -> Result<()> {
    let (mut disagreements, mut count) = (Vec::new(), 0);
    // The others are about the operator's own volumes.
    let of_mounts = cases_of("mount-invalid").into_iter().filter(|case| case.case.starts_with("a sidecar"));
    for case in cases_of("pod-field-invalid").into_iter().chain(of_mounts) {
        let object = case.object();
        // The others are about what an operator release or Flux does to the template first.
        if case.file || object["apiVersion"] != "apps.emqx.io/v2beta1" || case.settings() != json!({}) {
            continue;
        }
        let mut refusals = String::new();
        for manifest in objects_of(&object["spec"]) {
            let printed = cluster.send("create --dry-run=server", &manifest.to_string())?;
            refusals.extend((!printed.succeeded).then_some(printed.stderr));
        }
        if refusals.contains("is invalid") != (case.expect == Expect::Error)
            || case.expect == Expect::None && !refusals.is_empty()
        {
            disagreements.push(format!("{}: expected {:?}: {refusals}", case.case, case.expect));
        }
        count += 1;
    }
    ensure!(count > 0 && disagreements.is_empty(), "\n{}", disagreements.join("\n\n"));
    print!("{count} templates ... ");
    Ok(())
}

fn objects_of(spec: &Value) -> Vec<Value> {
    let role = if spec["replicantTemplate"].is_null() { "coreTemplate" } else { "replicantTemplate" };
    let template = &spec[role]["spec"];
    let renamed = |names: &[(&str, &str)]| -> Value {
        names.iter().map(|&(ours, theirs)| (theirs, template[ours].clone())).collect()
    };
    let (mut broker, mut pod) = (renamed(&IN_CONTAINER), renamed(&IN_POD));
    (broker["name"], broker["image"]) = ("emqx".into(), spec["image"].clone());
    let others = template["extraContainers"].as_array().into_iter().flatten().cloned();
    pod["containers"] = [broker].into_iter().chain(others).collect();
    pod["serviceAccountName"] = spec["serviceAccountName"].clone();
    [("Pod", &pod), ("PersistentVolumeClaim", &template["volumeClaimTemplates"])]
        .into_iter()
        .filter(|(_, spec)| !spec.is_null())
        .map(|(kind, spec)| json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": "broker"}, "spec": spec}))
        .collect()
}
