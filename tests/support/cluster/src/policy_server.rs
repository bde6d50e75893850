//! Kubewarden's policy-server, and the webhook configurations by which the API server calls it.

use std::fs;
use std::net::SocketAddr;

use anyhow::Result;
use serde_json::{Value, json};
use testbed::{Daemon, free_address};

use crate::Cluster;
use crate::tools::command;

pub struct PolicyServer {
    pub daemon: Daemon,
    pub address: SocketAddr,
}

impl PolicyServer {
    /// `policies` is the content of policies.yml. The server is not yet ready when this returns.
    pub fn start(cluster: &Cluster, policies: &Value) -> Result<Self> {
        fs::write(cluster.folder().join("policies.yml"), policies.to_string())?;
        let address = free_address()?;
        let arguments = format!(
            "--addr {} --port {} --readiness-probe-port {} --policies policies.yml --cert-file tls.crt --key-file tls.key",
            address.ip(),
            address.port(),
            free_address()?.port(),
        );
        let mut server = command("policy-server", cluster.folder(), &arguments);
        server.env("KUBECONFIG", cluster.kubeconfig_of("kubewarden", "policy-server")?);
        Ok(Self { daemon: Daemon::start(server)?, address })
    }

    /// Sends to the named policy what the `spec` of its ClusterAdmissionPolicy selects.
    pub fn register(&self, cluster: &Cluster, name: &str, spec: &Value) -> Result<()> {
        let kind = if spec["mutating"] == true { "Mutating" } else { "Validating" };
        let url = format!("https://{}/validate/{name}", self.address);
        let configuration = json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": format!("{kind}WebhookConfiguration"),
            "metadata": {"name": name},
            "webhooks": [{
                "name": format!("{name}.kubewarden.admission"),
                "clientConfig": {"url": url, "caBundle": cluster.ca_bundle()},
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
                "rules": spec["rules"],
                "failurePolicy": spec["failurePolicy"],
                "matchConditions": spec["matchConditions"],
                "namespaceSelector": spec["namespaceSelector"],
            }],
        });
        cluster.send("apply", &configuration)?.success().map(drop)
    }
}
