use serde_json::Value;

use super::pod_fields::{PROBE_ACTIONS, PULL_POLICIES};
use crate::operator::{Cluster, Pods};
use crate::report::{Finding, say};
use crate::resource::{ApiVersion, Part, quantity};
use crate::rules::{Check, Rule};

rule! {
    /// A pod template has settings with which Kubernetes makes or starts no pod.
    ///
    /// The CRD's default probes apply only where the whole probe is left out, so one that only changes a delay asks nothing.
    /// A container cannot run as user 0 under `runAsNonRoot`, which v3beta1 sets for the whole pod by default. `512m` of memory is
    /// half a byte. `imagePullPolicy` and tolerations are not checked by the CRD either.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       livenessProbe:
    ///         initialDelaySeconds: 120
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       livenessProbe:
    ///         initialDelaySeconds: 120
    ///         httpGet: {path: /status, port: dashboard}
    /// ```
    Rule::new("pod-cannot-start", Check::Cluster(check))
}

fn stopped(part: &Part, fault: &'static str, help: &'static str) -> Finding {
    Finding::error(&part.field, say!("{}, so no pod starts", fault), help)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let policy = cluster.emqx.spec.get("imagePullPolicy");
    if policy.text().is_some_and(|policy| !policy.is_empty() && !PULL_POLICIES.contains(&policy)) {
        findings.push(
            stopped(
                &policy,
                "this is not a valid `imagePullPolicy`",
                "write Always, IfNotPresent or Never, in that case",
            )
            .standing_alone(true),
        );
    }
    for pods in cluster.pod_sets() {
        let template = &pods.template;
        let has_action = |probe: &Part| PROBE_ACTIONS.iter().any(|action| probe.has(action));
        for probe in template.probes().iter().filter(|probe| {
            probe.json.is_object() && !has_action(probe) && !pods.has_probe_replaced(probe, cluster.operator)
        }) {
            findings.push(stopped(
                probe,
                "this probe replaces the default whole, and asks nothing",
                "add `httpGet: {path: /status, port: dashboard}`",
            ));
        }
        for container in template
            .other_containers()
            .iter()
            .filter(|container| container.json.is_object() && container.get("image").is_empty())
        {
            findings.push(stopped(&container.get("image"), "this container has no image", "name one"));
        }
        let tolerations = [template.list("tolerations"), template.list("toleRations")].concat();
        for toleration in
            tolerations.iter().filter(|it| it.json["operator"] == "Exists" && !it.get("value").is_empty())
        {
            findings.push(stopped(
                toleration,
                "a toleration with `Exists` may have no `value`",
                "remove the value, or write `operator: Equal`",
            ));
        }
    }
    // The API server accepts the rest, and only a pod that is started fails.
    for pods in &cluster.pods {
        let template = &pods.template;
        if quantity(&template.spec.json["resources"]["limits"]["memory"])
            .is_some_and(|bytes| bytes > 0.0 && bytes < MEBIBYTE)
        {
            findings.push(stopped(
                &template.spec.at("resources.limits.memory"),
                "this limit is below one megabyte",
                "write a unit such as `Mi`: `m` is a thousandth of a byte",
            ));
        }
        check_users(cluster, pods, findings);
    }
}

const MEBIBYTE: f64 = 1_048_576.0;

fn check_users(cluster: &Cluster, pods: &Pods, findings: &mut Vec<Finding>) {
    let spec = &pods.template.spec;
    let shared = &spec.json["podSecurityContext"];
    let forbids_root = if shared.is_null() {
        cluster.emqx.api == ApiVersion::V3beta1
    } else {
        shared["runAsNonRoot"] == true
    };
    let is_refused = |own: &Value| {
        let user = if own["runAsUser"].is_null() { &shared["runAsUser"] } else { &own["runAsUser"] };
        user == 0 && own["runAsNonRoot"].as_bool().unwrap_or(forbids_root)
    };
    let others =
        pods.template.other_containers().into_iter().map(|container| container.get("securityContext"));
    // Left out, the broker's own context is the CRD's default, which names user 1000.
    let own = spec.has("containerSecurityContext").then(|| spec.get("containerSecurityContext"));
    for context in own.into_iter().chain(others).filter(|context| is_refused(context.json)) {
        findings.push(stopped(
            &context,
            "this container has `runAsUser: 0` under `runAsNonRoot`",
            "set `runAsNonRoot: false` on it, or another user",
        ));
    }
}
