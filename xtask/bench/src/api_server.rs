//! A write through a real API server and policy-server, against the same write under a minimal policy.

use std::path::Path;

use anyhow::{Result, ensure};
use cluster::{Cluster, PolicyServer, Writer};
use serde_json::{Value, json};

use crate::figures::{self, Bar};
use crate::inputs;
use crate::policy_server::{self, can_run};
use crate::server::is_on_path;

const MEASURE: &str = "Creating it through an API server and policy-server, against the minimal policy";
const ROUNDS: usize = 1_000;

pub fn run(module: &Path, minimal: &Path) -> Result<()> {
    if !can_run() || !["kube-apiserver", "etcd", "kubectl"].into_iter().all(is_on_path) {
        let why = "it needs policy-server, kube-apiserver, etcd and kubectl on PATH, and a network namespace with only loopback";
        figures::skipped(MEASURE, why);
        return Ok(());
    }
    let cluster = Cluster::start()?;
    cluster.define_plain_emqx()?;
    let mut server = PolicyServer::start(&cluster, &policy_server::policies(module, minimal)?)?;
    let mut ours = Namespace::guarded_by("emqx", &cluster, &mut server)?;
    let mut theirs = Namespace::guarded_by("minimal", &cluster, &mut server)?;
    let times = figures::race(ROUNDS, [&mut || ours.create(), &mut || theirs.create()])?;
    figures::ratio_row(MEASURE, times, Bar::AtMost(1.05));
    Ok(())
}

/// A namespace whose writes go to one policy, so that both sides share the servers.
struct Namespace {
    writer: Writer,
    path: String,
    manifest: Value,
    created: usize,
}

impl Namespace {
    fn guarded_by(policy: &str, cluster: &Cluster, server: &mut PolicyServer) -> Result<Self> {
        cluster.kubectl(&format!("create namespace {policy}"))?.success()?;
        let spec = json!({
            "rules": [{"apiGroups": ["apps.emqx.io"], "apiVersions": ["*"], "resources": ["emqxes"], "operations": ["CREATE"]}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": policy}},
        });
        server.register(cluster, policy, &spec)?;
        let mut manifest = inputs::typical()?;
        manifest["metadata"]["namespace"] = policy.into();
        let path = format!("/apis/apps.emqx.io/v2beta1/namespaces/{policy}/emqxes");
        let mut namespace = Self { writer: cluster.writer()?, path, manifest, created: 0 };

        // A write that passes by the webhook would be quick, and measure nothing.
        let call = format!("name=\"{policy}.kubewarden.admission\",operation=\"CREATE\",rejected=\"false\"");
        server.daemon.wait_for("the policy to be in force", |_| {
            namespace.create()?;
            let metrics = cluster.kubectl("get --raw /metrics")?.success()?.stdout;
            ensure!(metrics.contains(&call), "the API server has not called `{policy}`");
            Ok(())
        })?;
        Ok(namespace)
    }

    fn create(&mut self) -> Result<()> {
        self.created += 1;
        self.manifest["metadata"]["name"] = format!("broker-{}", self.created).into();
        self.writer.create(&self.path, &self.manifest)
    }
}
