//! Gatekeeper itself, with `serve` as its provider.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use anyhow::Result;
use cluster::tools::{self, command};
use cluster::{Cluster, KUBECONFIG};
use serde_json::{Value, json};
use testbed::{Daemon, eventually, free_address};

use super::{Judge, Rollout, webhook};
use crate::shipped::{Edit, of_kind, render};
use crate::suite::Need;

const NAMESPACE: &str = "gatekeeper-system";
const WITH_DEFAULTS: Edit = ("gatekeeper/kustomization.yaml", "# components:", "components:");
const WITH_WARNINGS_ONLY: Edit =
    ("gatekeeper/constraints/kustomization.yaml", "enforce: true", "enforce: false");
const WITH_LOOKUPS: &[Edit] = &[
    (
        "gatekeeper/kustomization.yaml",
        "# components: [../webhook/mutating]",
        "components: [../webhook/lookups, ../webhook/secret-lookups]",
    ),
    ("gatekeeper/constraints/kustomization.yaml", "# lookups:", "lookups:"),
];

pub struct Gatekeeper {
    pub daemon: Daemon,
    /// Takes the metrics. The default exporter would listen on every interface.
    _collector: TcpListener,
}

pub fn files(cluster: &Cluster, rollout: Rollout) -> Result<Vec<Value>> {
    let edits = match rollout {
        Rollout::WarnOnly => &[WITH_WARNINGS_ONLY],
        Rollout::Enforcing => &[WITH_DEFAULTS],
        Rollout::LookingUp => WITH_LOOKUPS,
    };
    let provider =
        tools::read("policies/gatekeeper/provider.yaml")?.replace("CA_BUNDLE", &cluster.ca_bundle());
    let constraints = render(cluster, "gatekeeper/constraints", edits)?;
    Ok([render(cluster, "gatekeeper", edits)?, tools::documents(&provider)?, constraints].concat())
}

pub fn install(cluster: &Cluster, manifests: &[Value], rollout: Rollout) -> Result<(Judge, Gatekeeper)> {
    // The API server, which calls /mutate and guards `scale`, has no client certificate.
    let options: &[&str] = if rollout == Rollout::WarnOnly { &["--client-ca=ca.crt"] } else { &[] };
    let judge = webhook::deploy(cluster, manifests, options)?;
    let mut gatekeeper = start(cluster)?;

    for provider in of_kind(manifests, "Provider") {
        let provider =
            provider.to_string().replace("emqx-policy.emqx-policy.svc", &judge.address.to_string());
        cluster.send("apply", &provider)?.success()?;
    }
    cluster.apply_all(&of_kind(manifests, "ConstraintTemplate"))?;
    gatekeeper
        .daemon
        .wait_for("the constraints' CRD", |_| cluster.get("crd/emqxpolicy.constraints.gatekeeper.sh"))?;
    let constraints = of_kind(manifests, "EmqxPolicy");
    eventually("the constraints to be accepted", || cluster.apply_all(&constraints))?;
    Ok((judge, gatekeeper))
}

fn start(cluster: &Cluster) -> Result<Gatekeeper> {
    cluster.define(&Need::GatekeeperCrds.path()?)?;
    let address = free_address()?;
    // It looks up its own pod, as the owner of the status objects that it writes.
    let pod = json!({"containers": [{"name": "manager", "image": "gatekeeper"}]});
    cluster.apply_all(&[
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}}),
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "gatekeeper", "namespace": NAMESPACE}, "spec": pod}),
        webhook_configuration(cluster, "Validating", address, "admit"),
        webhook_configuration(cluster, "Mutating", address, "mutate"),
    ])?;

    let collector = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    fs::create_dir(cluster.folder().join("audit"))?;
    let arguments = format!(
        "--kubeconfig {KUBECONFIG} --host {} --port {} --health-addr {} --cert-dir . --disable-cert-rotation
         --metrics-backend opentelemetry --otlp-endpoint {} --audit-interval 5 --api-cache-dir audit
         --operation webhook --operation mutation-webhook --operation audit --operation status --operation generate",
        address.ip(),
        address.port(),
        free_address()?,
        collector.local_addr()?,
    );
    let mut manager = command("gatekeeper", cluster.folder(), &arguments);
    manager.env("POD_NAME", "gatekeeper").env("POD_NAMESPACE", NAMESPACE);
    Ok(Gatekeeper { daemon: Daemon::start(manager)?, _collector: collector })
}

/// As in Gatekeeper's chart, where a failed call admits, but for EMQX resources alone.
fn webhook_configuration(cluster: &Cluster, kind: &str, address: SocketAddr, path: &str) -> Value {
    json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": format!("{kind}WebhookConfiguration"),
        "metadata": {"name": "gatekeeper"},
        "webhooks": [{
            "name": format!("{path}.gatekeeper.sh"),
            "clientConfig": {"url": format!("https://{address}/v1/{path}"), "caBundle": cluster.ca_bundle()},
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "failurePolicy": "Ignore",
            "rules": [{"apiGroups": ["apps.emqx.io"], "apiVersions": ["*"], "resources": ["*"], "operations": ["CREATE", "UPDATE"]}],
        }],
    })
}
