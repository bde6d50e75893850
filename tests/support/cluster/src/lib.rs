//! A real API server with its etcd. No scenario needs a node.

mod kubelet;
mod policy_server;
mod services;
pub mod tools;
mod writer;

use std::fs;
use std::net::SocketAddr;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;
use testbed::{Authority, Client, Daemon, eventually, free_address};

pub use policy_server::PolicyServer;
use tools::{Printed, command, run};
pub use writer::Writer;

/// Relative to the cluster's folder.
pub const KUBECONFIG: &str = "kubeconfig";
const TOKEN: &str = "e2e-administrator";

pub struct Cluster {
    address: SocketAddr,
    api_server: Daemon,
    _etcd: Daemon,
    /// Signs tls.crt in the folder, which every server presents.
    pub authority: Authority,
    folder: TempDir,
}

impl Cluster {
    pub fn start() -> Result<Self> {
        let (folder, authority) = (tools::scratch()?, Authority::new()?);
        authority.issue(folder.path())?;
        let (store, peers, api) = (free_address()?, free_address()?, free_address()?);
        let etcd = format!(
            "--data-dir etcd --listen-client-urls http://{store} --advertise-client-urls http://{store}
             --listen-peer-urls http://{peers} --initial-advertise-peer-urls http://{peers}
             --initial-cluster default=http://{peers}"
        );
        let etcd = Daemon::start(command("etcd", &folder, &etcd))?;

        fs::write(folder.path().join("tokens.csv"), format!("{TOKEN},administrator,1,system:masters\n"))?;
        fs::write(folder.path().join("egress.json"), services::egress_config().to_string())?;
        let api_server = format!(
            "--etcd-servers http://{store} --bind-address {ip} --advertise-address {ip} --secure-port {port}
             --tls-cert-file tls.crt --tls-private-key-file tls.key --token-auth-file tokens.csv
             --service-account-key-file tls.crt --service-account-signing-key-file tls.key
             --service-account-issuer https://{api} --service-cluster-ip-range 10.0.0.0/16
             --egress-selector-config-file egress.json
             --authorization-mode RBAC --endpoint-reconciler-type none --disable-admission-plugins ServiceAccount",
            ip = api.ip(),
            port = api.port(),
        );
        let api_server = Daemon::start(command("kube-apiserver", &folder, &api_server))?;

        fs::write(folder.path().join(KUBECONFIG), kubeconfig(api, TOKEN).to_string())?;

        let mut cluster = Self { address: api, api_server, _etcd: etcd, authority, folder };
        for path in ["/readyz", "/api/v1/namespaces/default"] {
            let is_served = |_: &Daemon| {
                run(&mut kubectl(cluster.folder.path(), &format!("get --raw {path}")), "")?.success()
            };
            cluster.api_server.wait_for("the API server", is_served)?;
        }
        Ok(cluster)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn ca_bundle(&self) -> String {
        BASE64_STANDARD.encode(self.authority.pem())
    }

    /// The arguments are split at spaces.
    pub fn kubectl(&self, arguments: &str) -> Result<Printed> {
        run(&mut kubectl(self.folder(), arguments), "")
    }

    /// The arguments are split at spaces, and `CHART` stands for policies/chart.
    pub fn helm(&self, arguments: &str) -> Result<Printed> {
        let chart = path::absolute("policies/chart")?;
        let mut helm = command("helm", self.folder(), "");
        helm.args(arguments.split_whitespace().map(|it| if it == "CHART" { &chart } else { Path::new(it) }));
        // Without the user's own caches, logins and plugins.
        helm.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        run(helm.env("HOME", self.folder()).env("KUBECONFIG", self.folder().join(KUBECONFIG)), "")
    }

    /// Runs a verb such as `apply` on manifests.
    pub fn send(&self, verb: &str, manifests: &impl ToString) -> Result<Printed> {
        run(&mut kubectl(self.folder(), &format!("{verb} --filename -")), &manifests.to_string())
    }

    pub fn apply_all(&self, manifests: &[Value]) -> Result<Printed> {
        self.send("apply", &json!({"apiVersion": "v1", "kind": "List", "items": manifests}))?.success()
    }

    pub fn get(&self, resource: &str) -> Result<Value> {
        self.kubectl(&format!("get {resource} --output json"))?.json()
    }

    /// Writes a kubeconfig with the rights of a service account, which it makes if need be.
    pub fn kubeconfig_of(&self, namespace: &str, account: &str) -> Result<PathBuf> {
        if self.get(&format!("namespace/{namespace}")).is_err() {
            self.kubectl(&format!("create namespace {namespace}"))?.success()?;
        }
        if self.get(&format!("--namespace {namespace} serviceaccount/{account}")).is_err() {
            self.kubectl(&format!("--namespace {namespace} create serviceaccount {account}"))?.success()?;
        }
        let token =
            self.kubectl(&format!("--namespace {namespace} create token {account}"))?.success()?.stdout;
        let path = self.folder().join(format!("{KUBECONFIG}-{account}"));
        fs::write(&path, kubeconfig(self.address, token.trim()).to_string())?;
        Ok(path)
    }

    /// Installs the CRDs in a file or a folder.
    pub fn define(&self, path: &Path) -> Result<()> {
        // The upstream ones are too large for `apply`.
        run(kubectl(self.folder(), "create --filename").arg(path::absolute(path)?), "")?.success()?;
        eventually("the CRDs", || self.kubectl("wait crd --all --for condition=Established")?.success())?;
        Ok(())
    }

    /// Installs the kinds EMQX and Rebalance, which take any content.
    pub fn define_plain_emqx(&self) -> Result<()> {
        self.define(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crd.yaml"))
    }

    pub fn writer(&self) -> Result<Writer> {
        Ok(Writer(Client::new(self.address, &self.authority, None)?.connect()?))
    }
}

fn kubeconfig(api: SocketAddr, token: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "e2e",
        "contexts": [{"name": "e2e", "context": {"cluster": "e2e", "user": "e2e"}}],
        "clusters": [{"name": "e2e", "cluster": {"server": format!("https://{api}"), "certificate-authority": "ca.crt"}}],
        "users": [{"name": "e2e", "user": {"token": token}}],
    })
}

fn kubectl(folder: &Path, arguments: &str) -> Command {
    let mut kubectl = command("kubectl", folder, &format!("--cache-dir cache {arguments}"));
    kubectl.env("KUBECONFIG", folder.join(KUBECONFIG));
    kubectl
}
