//! `make e2e`: the shipped manifests, the server and the module against real programs on loopback.
//!
//! Arguments select scenarios by name, as with `cargo test`. Those that need a program or a folder that is not
//! at hand are listed as skipped.

mod admission;
#[path = "../rules/case.rs"]
#[allow(dead_code, reason = "shared with the rule harness, which reads the rest of a case")]
mod case;
mod gatekeeper;
mod helm;
mod hosts;
mod kubewarden;
mod lookups;
mod manifests;
mod manual;
mod migration;
mod neovim;
mod pods;
mod predicted_services;
mod registry;
mod rego;
mod restart;
mod services;
mod shipped;
mod suite;

use std::process::ExitCode;

use cluster::{Cluster, tools};
use hosts::{Crds, Host, Rollout, Source, Stage};
use suite::{Need, Scenario, Suite};

fn main() -> ExitCode {
    let mut suite = Suite::default();
    let upstream = Need::Upstream;
    let gatekeeper = [Need::Program("gatekeeper"), Need::GatekeeperCrds];
    let policy_server = [Need::Program("policy-server")];

    for (name, needs, host, crds) in [
        ("webhook", [].as_slice(), Host::Webhook, Crds::Own),
        ("webhook-upstream-crd", &[upstream], Host::Webhook, Crds::Upstream),
        ("policy-server", &policy_server, Host::PolicyServer, Crds::Own),
        ("gatekeeper", &gatekeeper, Host::Gatekeeper, Crds::Own),
    ] {
        let own: &[Scenario<Stage>] = match host {
            Host::Webhook => restart::SCENARIOS,
            Host::PolicyServer => &[],
            Host::Gatekeeper => gatekeeper::ENFORCING,
        };
        suite.add(
            name,
            needs,
            move || Stage::new(host, Rollout::Enforcing, crds),
            &[admission::ENFORCING, own].concat(),
        );
    }
    for (name, needs, host, own) in [
        ("webhook-warn-only", [].as_slice(), Host::Webhook, [].as_slice()),
        ("policy-server-warn-only", &policy_server, Host::PolicyServer, kubewarden::AUDIT),
        ("gatekeeper-warn-only", &gatekeeper, Host::Gatekeeper, gatekeeper::WARN_ONLY),
    ] {
        suite.add(
            name,
            needs,
            move || Stage::new(host, Rollout::WarnOnly, Crds::Own),
            &[admission::WARN_ONLY, own].concat(),
        );
    }
    for (name, needs, host) in [
        ("webhook-lookups", [].as_slice(), Host::Webhook),
        ("policy-server-lookups", &policy_server, Host::PolicyServer),
        ("gatekeeper-lookups", &gatekeeper, Host::Gatekeeper),
    ] {
        suite.add(name, needs, move || Stage::new(host, Rollout::LookingUp, Crds::Own), lookups::SCENARIOS);
    }
    for (name, needs, host) in [
        ("policy-server-chart", policy_server.as_slice(), Host::PolicyServer),
        ("gatekeeper-chart", &gatekeeper, Host::Gatekeeper),
    ] {
        for (ending, rollout, scenarios) in [
            ("warn", Rollout::WarnOnly, admission::WARN_ONLY),
            ("enforce", Rollout::Enforcing, admission::ENFORCING),
            ("lookups", Rollout::LookingUp, lookups::SCENARIOS),
        ] {
            let start = move || Stage::from(Source::Chart, host, rollout, Crds::Own);
            suite.add(&format!("{name}-{ending}"), needs, start, scenarios);
        }
    }
    suite.add("helm", &[], helm::Site::start, &[helm::webhook::SCENARIOS, helm::values::SCENARIOS].concat());
    suite.add("helm-engines", &[upstream], helm::Site::with_engine_crds, helm::engines::SCENARIOS);
    suite.add(
        "api-server",
        &[],
        Cluster::start,
        &[services::SCENARIOS, pods::SCENARIOS, manifests::BUILT_IN].concat(),
    );
    suite.add("engine-crds", &[upstream], Cluster::start, manifests::ENGINES);
    suite.add(
        "manual",
        &[Need::Program("helm"), Need::Program("kubectl")],
        tools::scratch,
        manual::SCENARIOS,
    );
    suite.add("migration-2.2", &[upstream], Cluster::start, migration::TO_2_2);
    suite.add("migration-2.3", &[upstream], Cluster::start, migration::TO_2_3);
    suite.add("neovim", &[Need::Program("nvim")], tools::scratch, neovim::SCENARIOS);
    suite.add("opa", &[], tools::scratch, rego::SCENARIOS);
    suite.add("registry", &[], registry::Registry::start, registry::SCENARIOS);
    suite.add("kwctl", &[Need::Program("kwctl")], registry::Registry::start, kubewarden::KWCTL);
    suite.run()
}
