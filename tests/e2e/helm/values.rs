//! What the chart makes of its values, and of the operator that it finds.

use anyhow::{Result, ensure};
use cluster::tools::{documents, text};
use serde_json::{Value, json};

use super::{Site, expect};
use crate::shipped::of_kind;
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Site>] = scenarios![
    a_mistake_is_refused_before_anything_is_installed,
    the_operators_release_is_found_at_each_upgrade,
    a_template_says_that_it_knows_no_release,
    the_servers_options_reach_its_objects,
];

fn a_mistake_is_refused_before_anything_is_installed(site: &mut Site) -> Result<()> {
    site.helm("uninstall policy --ignore-not-found")?.success()?;
    for (value, named) in [
        ("mdoe=enforce", "mdoe"),
        ("mode=protect", "mode"),
        ("engine=kyverno", "engine"),
        ("server.replica=3", "replica"),
        ("operatorVersion=latest", "operatorVersion"),
        ("operatorServiceAccounts={emqx-operator}", "operatorServiceAccounts"),
        ("settings.mutat=true", "mutat"),
        ("settings.lookups={Secrets}", "lookups"),
        ("settings.images.broker.brokerEdition=pro", "brokerEdition"),
        ("settings.rules.zero-replicant=off", "zero-replicant"),
        ("settings.rules.zero-replicants=loud", "zero-replicants"),
        ("settings.enforce=true", "contradicts mode"),
        ("engine=gatekeeper,certificate.certManager=true", "certificate.caBundle"),
    ] {
        expect(&site.helm(&format!("install policy CHART --set {value}"))?.refusal()?, named)?;
    }
    site.helm("status policy")?.refusal().map(drop)
}

fn operator(namespace: &str, labels: Value, image: &str) -> [Value; 2] {
    let own = json!({"control-plane": "controller-manager"});
    let template = json!({"metadata": {"labels": own}, "spec": {"containers": [
        {"name": "proxy", "image": "example.com/proxy:4.5.6"},
        {"name": "manager", "image": image},
    ]}});
    [
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}),
        json!({"apiVersion": "apps/v1", "kind": "Deployment",
            "metadata": {"name": "operator", "namespace": namespace, "labels": labels},
            "spec": {"selector": {"matchLabels": own}, "template": template}}),
    ]
}

fn the_operators_release_is_found_at_each_upgrade(site: &mut Site) -> Result<()> {
    let check = |notes: String, version: Option<&str>, words: &str| {
        let settings =
            documents(text(&site.get("configmap/emqx-policy-settings")?["data"]["settings.yaml"]))?;
        ensure!(settings[0]["operatorVersion"].as_str() == version, "{settings:?} after: {notes}");
        expect(&notes, words)
    };
    check(site.install("")?, None, "the cluster has no Deployment of the EMQX Operator")?;

    let by_helm =
        || json!({"app.kubernetes.io/name": "emqx-operator", "app.kubernetes.io/version": "2.2.29"});
    let digest = format!("@sha256:{}", "0".repeat(64));
    for (labels, image, version, words) in [
        (
            json!({}),
            "emqx/emqx-operator-controller:2.2.11".into(),
            Some("2.2.11"),
            "found in the Deployment one/operator",
        ),
        (
            by_helm(),
            format!("localhost:5000/emqx-operator:2.3.0{digest}"),
            Some("2.3.0"),
            "upgrade this chart again",
        ),
        (by_helm(), format!("localhost:5000/renamed{digest}"), Some("2.2.29"), "operator 2.2.29"),
        (by_helm(), "emqx/emqx-operator-controller:latest".into(), None, "names no release"),
        (json!({}), "example.com/another-operator:2.2.29".into(), None, "has no Deployment"),
        (json!({}), "emqx/emqx-operator:3.0.0-rc.4".into(), Some("3.0.0-rc.4"), "operator 3.0.0-rc.4"),
    ] {
        site.cluster.apply_all(&operator("one", labels, &image))?;
        check(site.upgrade("")?, version, words)?;
    }
    site.cluster.apply_all(&operator("two", json!({}), "emqx/emqx-operator:2.3.0"))?;
    check(site.upgrade("")?, None, "one/operator and two/operator run different releases")?;
    check(site.upgrade("--set operatorVersion=2.2.20")?, Some("2.2.20"), "as given in operatorVersion")?;
    let delete = "delete deployments --all-namespaces --field-selector metadata.name=operator";
    site.cluster.kubectl(delete)?.success().map(drop)
}

fn template(site: &Site, values: &str) -> Result<String> {
    Ok(site.helm(&format!("template policy CHART --kube-version 1.30.0 --set {values}"))?.success()?.stdout)
}

fn a_template_says_that_it_knows_no_release(site: &mut Site) -> Result<()> {
    for engine in ["webhook", "kubewarden", "gatekeeper"] {
        let rendered = template(site, &format!("engine={engine}"))?;
        expect(&rendered, "not known, because the cluster cannot be read here")?;
        ensure!(!rendered.replace("set operatorVersion", "").contains("operatorVersion"), "{rendered}");
    }
    Ok(())
}

fn the_servers_options_reach_its_objects(site: &mut Site) -> Result<()> {
    let values = "registry=localhost:5000/team,tag=edge,server.priorityClassName=high,server.imagePullSecrets[0].name=login,\
        server.serviceMonitor.enabled=true,server.serviceMonitor.labels.release=prometheus";
    let manifests = documents(&template(site, values)?)?;
    let [deployment, monitor, service, secret] = ["Deployment", "ServiceMonitor", "Service", "Secret"]
        .map(|kind| of_kind(&manifests, kind).pop().unwrap_or_default());
    let pod = &deployment["spec"]["template"]["spec"];
    let found = json!([pod["containers"][0]["image"], pod["priorityClassName"], pod["imagePullSecrets"]]);
    ensure!(
        found == json!(["localhost:5000/team/emqx-policy-server:edge", "high", [{"name": "login"}]]),
        "{found}"
    );

    let (endpoint, name) = (&monitor["spec"]["endpoints"][0], "app.kubernetes.io/name");
    let authority = &endpoint["tlsConfig"]["ca"]["secret"];
    ensure!(
        monitor["metadata"]["labels"]["release"] == "prometheus"
            && monitor["spec"]["selector"]["matchLabels"]
                == json!({name: service["metadata"]["labels"][name]})
            && endpoint["port"] == service["spec"]["ports"][0]["name"]
            && authority["name"] == secret["metadata"]["name"]
            && secret["data"][text(&authority["key"])].is_string(),
        "{monitor}"
    );
    Ok(())
}
