//! `serve`, started as the Deployment starts it, with the webhook configurations pointed at it.

use anyhow::{Context, Result, ensure};
use cluster::Cluster;
use cluster::tools::text;
use serde_json::{Value, json};
use testbed::{Client, Daemon, free_address};

use super::{Judge, Rollout};
use crate::shipped::{Edit, access_in, of_kind, render};

const WITH_DEFAULTS: Edit = ("webhook/kustomization.yaml", "# components:", "components:");
const WITH_LOOKUPS: Edit =
    ("webhook/kustomization.yaml", "# components: [mutating]", "components: [lookups, secret-lookups]");
const WITH_WARNINGS_ONLY: Edit = ("server/settings.yaml", "enforce: true", "enforce: false");

pub fn files(cluster: &Cluster, rollout: Rollout) -> Result<Vec<Value>> {
    let edit = match rollout {
        Rollout::WarnOnly => WITH_WARNINGS_ONLY,
        Rollout::Enforcing => WITH_DEFAULTS,
        Rollout::LookingUp => WITH_LOOKUPS,
    };
    render(cluster, "webhook", &[edit])
}

/// Does what a kubelet and cert-manager would do with the manifests.
pub fn deploy(cluster: &Cluster, manifests: &[Value], options: &[&str]) -> Result<Judge> {
    cluster.kubectl("create namespace emqx-policy")?.success()?;
    cluster
        .kubectl("--namespace emqx-policy create secret tls emqx-policy-tls --cert tls.crt --key tls.key")?
        .success()?;
    cluster.apply_all(&[of_kind(manifests, "ConfigMap"), access_in(manifests)].concat())?;

    let (deployment, address) =
        (of_kind(manifests, "Deployment").pop().context("no Deployment")?, free_address()?);
    let container = &deployment["spec"]["template"]["spec"]["containers"][0];
    let mut command = cluster.container(&deployment, env!("CARGO_BIN_EXE_emqx-policy"), Some(address))?;
    command.args(options);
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
