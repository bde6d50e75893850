//! The chart, installed by Helm itself. Each scenario starts without a release.

pub mod engines;
pub mod values;
pub mod webhook;

use std::net::{SocketAddr, TcpStream};

use anyhow::{Result, ensure};
use cluster::Cluster;
use cluster::tools::Printed;
use serde_json::{Value, json};
use testbed::{Daemon, free_address};

use crate::suite::Need;

const NAMESPACE: &str = "guard";

pub struct Site {
    cluster: Cluster,
    /// Where the chart's Service leads.
    address: SocketAddr,
}

impl Site {
    pub fn start() -> Result<Self> {
        let (cluster, address) = (Cluster::start()?, free_address()?);
        cluster.define_plain_emqx()?;
        cluster.route_services_to(address)?;
        let labels = json!({"pod-security.kubernetes.io/warn": "restricted"});
        let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE, "labels": labels}});
        cluster.apply_all(&[namespace])?;
        Ok(Self { cluster, address })
    }

    pub fn with_engine_crds() -> Result<Self> {
        let site = Self::start()?;
        site.cluster.define(&Need::Upstream.path()?.join("engine-crds"))?;
        Ok(site)
    }

    fn helm(&self, arguments: &str) -> Result<Printed> {
        self.cluster.helm(&format!("{arguments} --namespace {NAMESPACE}"))
    }

    /// Returns the notes.
    fn install(&self, options: &str) -> Result<String> {
        self.helm("uninstall policy --ignore-not-found")?.success()?;
        let printed = self.helm(&format!("install policy CHART {options}"))?.success()?;
        ensure!(!printed.stderr.contains("PodSecurity"), "{}", printed.stderr);
        Ok(printed.stdout)
    }

    /// Returns the notes.
    fn upgrade(&self, options: &str) -> Result<String> {
        Ok(self.helm(&format!("upgrade policy CHART --reuse-values {options}"))?.success()?.stdout)
    }

    fn get(&self, resource: &str) -> Result<Value> {
        self.cluster.get(&format!("--namespace {NAMESPACE} {resource}"))
    }

    /// Runs the server as the stored Deployment would, until the result is dropped.
    fn pod(&self) -> Result<Daemon> {
        let (deployment, program) = (self.get("deployment/emqx-policy")?, env!("CARGO_BIN_EXE_emqx-policy"));
        let mut server = Daemon::start(self.cluster.container(&deployment, program, Some(self.address))?)?;
        server.wait_for("the server", |_| Ok(TcpStream::connect(self.address)?))?;
        Ok(server)
    }

    /// Uninstalls, and fails if an object of the chart's is left, of the built-in kinds or of these.
    fn uninstall(&self, more_kinds: &str) -> Result<()> {
        self.helm("uninstall policy")?.success()?;
        let kinds = "validatingwebhookconfigurations,mutatingwebhookconfigurations,clusterroles,clusterrolebindings,\
            rolebindings,serviceaccounts,secrets,configmaps,services,deployments,jobs,pdb,networkpolicies";
        let all = self
            .cluster
            .kubectl(&format!("get {kinds}{more_kinds} --all-namespaces --output name"))?
            .success()?;
        let left: Vec<_> = all.stdout.lines().filter(|name| name.contains("/emqx")).collect();
        ensure!(left.is_empty(), "these are left: {left:?}");
        Ok(())
    }
}

fn expect(said: &str, words: &str) -> Result<()> {
    ensure!(said.contains(words), "`{words}` is not in: {said}");
    Ok(())
}
