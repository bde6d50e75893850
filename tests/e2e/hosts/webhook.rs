//! `serve`, started as the Deployment starts it, with the webhook configurations pointed at it.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cluster::Cluster;
use cluster::tools::{items, text};
use serde_json::{Value, json};
use testbed::{Client, Daemon, free_address};

use super::{Judge, Rollout};
use crate::shipped::{Edit, access_in, of_kind, render};

pub const WITH_DEFAULTS: Edit = ("webhook/kustomization.yaml", "# components:", "components:");
pub const WITH_LOOKUPS: Edit =
    ("webhook/kustomization.yaml", "# components: [mutating]", "components: [lookups, secret-lookups]");
const WITH_WARNINGS_ONLY: Edit = ("server/settings.yaml", "enforce: true", "enforce: false");

pub fn install(cluster: &Cluster, rollout: Rollout) -> Result<Judge> {
    let edit = match rollout {
        Rollout::WarnOnly => WITH_WARNINGS_ONLY,
        Rollout::Enforcing => WITH_DEFAULTS,
        Rollout::LookingUp => WITH_LOOKUPS,
    };
    deploy(cluster, &render(cluster, "webhook", &[edit])?, &[])
}

/// Does what a kubelet and cert-manager would do with the manifests.
pub fn deploy(cluster: &Cluster, manifests: &[Value], options: &[&str]) -> Result<Judge> {
    let address = free_address()?;
    let settings = of_kind(manifests, "ConfigMap").pop().context("no ConfigMap")?;
    fs::write(cluster.folder().join("settings.yaml"), text(&settings["data"]["settings.yaml"]))?;

    let deployment = of_kind(manifests, "Deployment").pop().context("no Deployment")?;
    let pod = &deployment["spec"]["template"]["spec"];
    let container = &pod["containers"][0];
    let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
    command.env_clear().env("KUBECONFIG", "absent");
    if pod["automountServiceAccountToken"] == true {
        cluster.apply_all(&access_in(manifests))?;
        let namespace = text(&deployment["metadata"]["namespace"]);
        command.env("KUBECONFIG", cluster.kubeconfig_of(namespace, text(&pod["serviceAccountName"]))?);
    }
    for argument in items(&container["args"]).iter().map(text) {
        let unmount = |argument: String, mount: &Value| argument.replace(text(&mount["mountPath"]), ".");
        command.arg(match argument.split_once('=') {
            Some(("--listen", _)) => format!("--listen={address}"),
            _ => items(&container["volumeMounts"]).iter().fold(argument.into(), unmount),
        });
    }
    command.args(options).current_dir(cluster.folder());
    let mut daemon = Daemon::start(command)?;
    let client = Client::new(address, &cluster.authority, None)?;
    let readiness = text(&container["readinessProbe"]["httpGet"]["path"]);
    daemon.wait_for("the server to be ready", |_| {
        ensure!(client.get(readiness)?.status == 200, "{readiness} does not answer 200");
        Ok(())
    })?;

    for mut configuration in of_kind(manifests, "WebhookConfiguration") {
        let target = &mut configuration["webhooks"][0]["clientConfig"];
        let url = format!("https://{address}{}", text(&target["service"]["path"]));
        *target = json!({"url": url, "caBundle": cluster.ca_bundle()});
        cluster.send("apply", &configuration)?.success()?;
    }
    Ok(Judge { daemon, address })
}
