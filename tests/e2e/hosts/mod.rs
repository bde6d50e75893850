//! A cluster with the policy installed from the shipped manifests, through one of its hosts.

mod chart;
mod gatekeeper;
mod policy_server;
mod webhook;

use std::net::SocketAddr;

use anyhow::{Result, ensure};
use cluster::Cluster;
use serde_json::{Value, json};
use testbed::Daemon;

use crate::shipped::example;
use crate::suite::Need;

/// Broken resources that were stored before the policy came.
pub const LEGACY: [&str; 2] = ["legacy", "legacy-in-outage"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Host {
    Webhook,
    PolicyServer,
    Gatekeeper,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rollout {
    WarnOnly,
    /// With defaults too.
    Enforcing,
    /// Enforcing, with every kind of look-up and the guard of `scale`.
    LookingUp,
}

/// Where the manifests come from.
#[derive(Clone, Copy)]
pub enum Source {
    Files,
    Chart,
}

impl Source {
    pub fn manifests(self, cluster: &Cluster, host: Host, rollout: Rollout) -> Result<Vec<Value>> {
        match (self, host) {
            (Self::Chart, _) => chart::rendered(cluster, host, rollout),
            (Self::Files, Host::Webhook) => webhook::files(cluster, rollout),
            (Self::Files, Host::PolicyServer) => policy_server::files(cluster, rollout),
            (Self::Files, Host::Gatekeeper) => gatekeeper::files(cluster, rollout),
        }
    }
}

/// Whose definition of the EMQX kind to install.
#[derive(Clone, Copy)]
pub enum Crds {
    Own,
    Upstream,
}

/// The process that runs the rules: `serve` or policy-server.
pub struct Judge {
    pub daemon: Daemon,
    pub address: SocketAddr,
}

pub struct Stage {
    pub judge: Judge,
    gatekeeper: Option<gatekeeper::Gatekeeper>,
    pub cluster: Cluster,
    rollout: Rollout,
}

impl Stage {
    pub fn new(host: Host, rollout: Rollout, crds: Crds) -> Result<Self> {
        Self::from(Source::Files, host, rollout, crds)
    }

    pub fn from(source: Source, host: Host, rollout: Rollout, crds: Crds) -> Result<Self> {
        let cluster = Cluster::start()?;
        match crds {
            Crds::Own => cluster.define_plain_emqx()?,
            Crds::Upstream => {
                cluster.define(&Need::Upstream.path()?.join("crds/2.2.29/apps.emqx.io_emqxes.yaml"))?
            }
        }
        // The operator's accounts, which scenarios act as.
        let binding =
            "operator --clusterrole cluster-admin --group system:serviceaccounts:emqx-operator-system";
        cluster.kubectl(&format!("create clusterrolebinding {binding}"))?.success()?;
        for name in LEGACY {
            let mut legacy = example("defaulted", name)?;
            legacy["metadata"]["finalizers"] = json!(["example.com/cleanup"]);
            legacy["spec"]["replicantTemplate"] = json!({"spec": {"replicas": 2}});
            cluster.send("apply", &legacy)?.success()?;
        }
        let manifests = source.manifests(&cluster, host, rollout)?;
        let (judge, gatekeeper) = match host {
            Host::Webhook => (webhook::deploy(&cluster, &manifests, &[])?, None),
            Host::PolicyServer => (policy_server::install(&cluster, &manifests)?, None),
            Host::Gatekeeper => gatekeeper::install(&cluster, &manifests, rollout)
                .map(|(judge, engine)| (judge, Some(engine)))?,
        };
        let mut stage = Self { judge, gatekeeper, cluster, rollout };
        stage.wait_until_in_force()?;
        Ok(stage)
    }

    /// What the host's processes have logged.
    pub fn log(&self) -> String {
        self.judge.daemon.log()
            + &self.gatekeeper.as_ref().map(|engine| engine.daemon.log()).unwrap_or_default()
    }

    /// Runs a check while the judge is down.
    pub fn during_an_outage(&mut self, check: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        self.judge.daemon.kill();
        let outcome = check(self);
        self.judge.daemon.restart()?;
        self.wait_until_in_force()?;
        outcome
    }

    /// The API server and the engines take up new configuration in their own time.
    fn wait_until_in_force(&mut self) -> Result<()> {
        let mut probes = vec![(example("broken", "probe")?, "[template-without-spec]")];
        if let Rollout::Enforcing = self.rollout {
            probes.push((example("defaulted", "probe")?, "defaulted:"));
        }
        self.judge.daemon.wait_for("the policy to be in force", |_| {
            for (probe, sign) in &probes {
                let said = self.cluster.send("create --dry-run=server", probe)?.stderr;
                ensure!(said.contains(sign), "`{sign}` is not in: {said}");
            }
            Ok(())
        })
    }
}
