//! Kubewarden's policy-server. This file stands in for the controller, which would turn each
//! ClusterAdmissionPolicy into an entry of policies.yml and a webhook configuration.

use std::fs;

use anyhow::Result;
use module_host::Module;
use serde_json::{Map, Value, json};
use testbed::{Daemon, free_address};

use super::{Judge, Rollout};
use crate::cluster::{Cluster, KUBECONFIG};
use crate::shipped::{Edit, of_kind, render};
use crate::tools::{command, text};

pub const WITH_DEFAULTS: Edit = ("kubewarden/kustomization.yaml", "# - mutating.yaml", "- mutating.yaml");
pub const WITH_WARNINGS_ONLY: Edit =
    ("kubewarden/kustomization.yaml", "- validating.yaml", "- warn-only.yaml");

pub fn install(cluster: &Cluster, rollout: Rollout) -> Result<Judge> {
    let edit = match rollout {
        Rollout::WarnOnly => WITH_WARNINGS_ONLY,
        Rollout::Enforcing => WITH_DEFAULTS,
    };
    let address = free_address()?;
    let mut entries = Map::new();
    for policy in of_kind(&render(cluster, "kubewarden", &[edit])?, "ClusterAdmissionPolicy") {
        let (name, spec) = (text(&policy["metadata"]["name"]), &policy["spec"]);
        let entry = json!({
            "module": format!("file://{}", Module::built_path().display()),
            "settings": spec["settings"],
            "policyMode": spec["mode"].as_str().unwrap_or("protect"),
            "allowedToMutate": spec["mutating"],
        });
        entries.insert(name.into(), entry);
        let kind = if spec["mutating"] == true { "Mutating" } else { "Validating" };
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": format!("{kind}WebhookConfiguration"),
            "metadata": {"name": name},
            "webhooks": [{
                "name": format!("{name}.kubewarden.admission"),
                "clientConfig": {"url": format!("https://{address}/validate/{name}"), "caBundle": cluster.ca_bundle()},
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
                "rules": spec["rules"],
                "failurePolicy": spec["failurePolicy"],
                "matchConditions": spec["matchConditions"],
            }],
        });
        cluster.send("apply", &configuration)?.success()?;
    }
    fs::write(cluster.folder().join("policies.yml"), Value::from(entries).to_string())?;

    let arguments = format!(
        "--addr {} --port {} --readiness-probe-port {} --policies policies.yml --cert-file tls.crt --key-file tls.key",
        address.ip(),
        address.port(),
        free_address()?.port(),
    );
    let mut server = command("policy-server", cluster.folder(), &arguments);
    server.env("KUBECONFIG", cluster.folder().join(KUBECONFIG));
    Ok(Judge { daemon: Daemon::start(server)?, address })
}
