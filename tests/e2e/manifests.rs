//! The shipped manifests are valid for the API server, and for the engines' own CRDs.

use anyhow::{Result, ensure};
use cluster::Cluster;
use cluster::tools;

use crate::hosts::{policy_server, webhook};
use crate::shipped::{of_kind, render};
use crate::suite::{Need, Scenario, scenarios};

pub const BUILT_IN: &[Scenario<Cluster>] = scenarios![the_server_meets_the_restricted_pod_security_standard];
pub const ENGINES: &[Scenario<Cluster>] = scenarios![the_policies_are_valid_for_kubewarden_and_gatekeeper];

fn the_server_meets_the_restricted_pod_security_standard(cluster: &mut Cluster) -> Result<()> {
    let mut manifests = render(cluster, "webhook", &[webhook::WITH_LOOKUPS])?;
    manifests.extend(of_kind(
        &render(cluster, "webhook", &[webhook::WITH_DEFAULTS])?,
        "MutatingWebhookConfiguration",
    ));
    manifests.retain(|manifest| manifest["apiVersion"] != "cert-manager.io/v1");
    // The namespace asks for a warning about any workload that falls short.
    let said = cluster.apply_all(&manifests)?.stderr;
    ensure!(said.is_empty(), "{said}");
    Ok(())
}

/// kubectl's strict validation refuses a field that the CRD does not have.
fn the_policies_are_valid_for_kubewarden_and_gatekeeper(cluster: &mut Cluster) -> Result<()> {
    cluster.define(&Need::Upstream.path()?.join("engine-crds"))?;
    for edits in
        [&[policy_server::WITH_DEFAULTS], &[policy_server::WITH_WARNINGS_ONLY], policy_server::WITH_LOOKUPS]
    {
        cluster.apply_all(&render(cluster, "kubewarden", edits)?)?;
    }
    cluster.apply_all(&of_kind(&render(cluster, "gatekeeper", &[])?, "ConstraintTemplate"))?;
    for file in ["provider.yaml", "assign.yaml", "assign-claims.yaml"] {
        let manifest =
            tools::read(format!("policies/gatekeeper/{file}"))?.replace("CA_BUNDLE", &cluster.ca_bundle());
        cluster.send("apply", &manifest)?.success()?;
    }
    Ok(())
}
