//! Kubewarden's policy-server. This file stands in for the controller, which would turn each
//! ClusterAdmissionPolicy into an entry of policies.yml and a webhook configuration.

use anyhow::Result;
use cluster::tools::{items, text};
use cluster::{Cluster, PolicyServer};
use module_host::Module;
use serde_json::{Value, json};

use super::{Judge, Rollout};
use crate::shipped::{Edit, access_in, of_kind, render};

const WITH_DEFAULTS: Edit = ("kubewarden/kustomization.yaml", "# - mutating.yaml", "- mutating.yaml");
const WITH_WARNINGS_ONLY: Edit = ("kubewarden/kustomization.yaml", "- validating.yaml", "- warn-only.yaml");
const WITH_LOOKUPS: &[Edit] = &[
    ("kubewarden/kustomization.yaml", "# - scale.yaml", "- scale.yaml"),
    ("kubewarden/kustomization.yaml", "# components: [lookups]", "components: [lookups, secret-lookups]"),
];

pub fn files(cluster: &Cluster, rollout: Rollout) -> Result<Vec<Value>> {
    let edits = match rollout {
        Rollout::WarnOnly => &[WITH_WARNINGS_ONLY],
        Rollout::Enforcing => &[WITH_DEFAULTS],
        Rollout::LookingUp => WITH_LOOKUPS,
    };
    render(cluster, "kubewarden", edits)
}

pub fn install(cluster: &Cluster, manifests: &[Value]) -> Result<Judge> {
    cluster.apply_all(&access_in(manifests))?;
    let manifests = of_kind(manifests, "ClusterAdmissionPolicy");
    let policies = || manifests.iter().map(|policy| (text(&policy["metadata"]["name"]), &policy["spec"]));
    let server = PolicyServer::start(cluster, &policies().map(|(name, spec)| (name, entry(spec))).collect())?;
    policies().try_for_each(|(name, spec)| server.register(cluster, name, spec))?;
    Ok(Judge { daemon: server.daemon, address: server.address })
}

fn entry(spec: &Value) -> Value {
    json!({
        "module": format!("file://{}", Module::built_path().display()),
        "settings": spec["settings"],
        "policyMode": spec["mode"].as_str().unwrap_or("protect"),
        "allowedToMutate": spec["mutating"],
        "timeoutEvalSeconds": spec["timeoutEvalSeconds"],
        "contextAwareResources": items(&spec["contextAwareResources"]),
        "hostCapabilities": ["kubernetes/get_resource"],
    })
}
