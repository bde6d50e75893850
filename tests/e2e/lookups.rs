//! Look-ups with the shipped RBAC and no other rights, whichever host makes them.

use anyhow::{Result, ensure};
use cluster::Cluster;
use serde_json::{Value, json};
use testbed::eventually;

use crate::hosts::Stage;
use crate::shipped::example;
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Stage>] = scenarios![
    a_present_secret_is_checked_and_never_quoted,
    a_present_config_map_goes_through_the_brokers_check,
    an_absent_object_is_a_warning,
    a_rebalance_is_warned_of_an_absent_instance,
    kubectl_scale_is_judged,
    an_outage_does_not_stop_scaling,
    a_forbidden_secret_is_unknown,
];

fn a_present_secret_is_checked_and_never_quoted(stage: &mut Stage) -> Result<()> {
    let cluster = &stage.cluster;
    let entries =
        "--from-literal admin_password=hunter2-hunter2 --from-literal EMQX_MQTT__MAX_INFLIGHT=hunter2";
    cluster.kubectl(&format!("create secret generic login {entries}"))?.success()?;
    let mut said =
        warned(cluster, &with_password("login", "admin-password")?, "did you mean `admin_password`?")?;
    said += &warned(
        cluster,
        &with("envFrom", json!([{"secretRef": {"name": "login"}}]))?,
        "EMQX_MQTT__MAX_INFLIGHT",
    )?;
    ensure!(!(said + &stage.log()).contains("hunter2"), "a value got out");

    let said = cluster
        .send("create --dry-run=server", &with_password("login", "admin_password")?)?
        .success()?
        .stderr;
    ensure!(said.is_empty(), "{said}");
    Ok(())
}

fn a_present_config_map_goes_through_the_brokers_check(stage: &mut Stage) -> Result<()> {
    stage
        .cluster
        .kubectl("create configmap tuning --from-literal EMQX_MQTT__MAX_INFLIGHT=many")?
        .success()?;
    let object = with("envFrom", json!([{"configMapRef": {"name": "tuning"}}]))?;
    warned(&stage.cluster, &object, "EMQX_MQTT__MAX_INFLIGHT").map(drop)
}

fn an_absent_object_is_a_warning(stage: &mut Stage) -> Result<()> {
    warned(&stage.cluster, &with_password("absent", "key")?, "there is no Secret `absent`").map(drop)
}

fn a_rebalance_is_warned_of_an_absent_instance(stage: &mut Stage) -> Result<()> {
    let rebalance = |instance| {
        json!({"apiVersion": "apps.emqx.io/v2beta1", "kind": "Rebalance", "metadata": {"name": "evening"},
            "spec": {"instanceName": instance, "rebalanceStrategy": {"connEvictRate": 10}}})
    };
    warned(&stage.cluster, &rebalance("absent"), "there is no EMQX `absent`")?;
    stage.cluster.send("apply", &example("mended", "rebalanced")?)?.success()?;
    let said = stage.cluster.send("create", &rebalance("rebalanced"))?.success()?.stderr;
    ensure!(said.is_empty(), "{said}");
    Ok(())
}

fn kubectl_scale_is_judged(stage: &mut Stage) -> Result<()> {
    let cluster = &stage.cluster;
    cluster.send("apply", &without_replicants("open-source")?)?.success()?;
    eventually("a denial", || {
        let said = cluster.kubectl("scale emqx/open-source --replicas 2 --dry-run=server")?.refusal()?;
        ensure!(said.contains("[replicants-on-open-source]"), "{said}");
        Ok(())
    })?;

    cluster.send("apply", &example("mended", "enterprise")?)?.success()?;
    for count in [5, 0] {
        cluster.kubectl(&format!("scale emqx/enterprise --replicas {count}"))?.success()?;
        let spec = &cluster.get("emqx/enterprise")?["spec"];
        ensure!(spec["replicantTemplate"]["spec"]["replicas"] == count, "{spec}");
    }
    Ok(())
}

fn an_outage_does_not_stop_scaling(stage: &mut Stage) -> Result<()> {
    stage.cluster.send("apply", &example("mended", "autoscaled")?)?.success()?;
    stage.during_an_outage(|stage| {
        stage.cluster.kubectl("scale emqx/autoscaled --replicas 3")?.success().map(drop)
    })
}

/// The absent ConfigMap shows that look-ups go on.
fn a_forbidden_secret_is_unknown(stage: &mut Stage) -> Result<()> {
    let cluster = &stage.cluster;
    let object =
        with("envFrom", json!([{"secretRef": {"name": "shut"}}, {"configMapRef": {"name": "absent"}}]))?;
    warned(cluster, &object, "there is no Secret `shut`")?;
    cluster.kubectl("delete clusterrolebinding emqx-policy-secret-lookups")?.success()?;
    eventually("the loss of access", || {
        let mut object = object.clone();
        // Gatekeeper would answer the same question from its cache.
        object["metadata"]["labels"] = json!({"attempt": stage.log().len().to_string()});
        let said = warned(cluster, &object, "there is no ConfigMap `absent`")?;
        ensure!(!said.contains("shut") && stage.log().to_lowercase().contains("forbidden"), "{said}");
        Ok(())
    })
}

/// The object must be admitted. A look-up may miss its deadline on a busy machine, so the warning is waited for.
fn warned(cluster: &Cluster, object: &Value, words: &str) -> Result<String> {
    eventually("a warning", || {
        let printed = cluster.send("create --dry-run=server", object)?;
        ensure!(
            !printed.succeeded || printed.stderr.contains(words),
            "`{words}` is not in: {}",
            printed.stderr
        );
        Ok(printed)
    })?
    .success()
    .map(|printed| printed.stderr)
}

fn without_replicants(name: &str) -> Result<Value> {
    let mut object = example("mended", name)?;
    object["spec"]["image"] = "emqx/emqx:5.8.9".into();
    object["spec"]["replicantTemplate"] = Value::Null;
    Ok(object)
}

fn with(field: &str, value: Value) -> Result<Value> {
    let mut object = without_replicants("with-neighbours")?;
    object["spec"]["coreTemplate"]["spec"][field] = value;
    Ok(object)
}

fn with_password(secret: &str, key: &str) -> Result<Value> {
    let source = json!({"secretKeyRef": {"name": secret, "key": key}});
    with("env", json!([{"name": "EMQX_DASHBOARD__DEFAULT_PASSWORD", "valueFrom": source}]))
}
