//! From v2 to v3beta1, and so from operator 2.3 to 3.0.

use serde_json::json;

use super::plan::{Plan, Refusal};
use super::{ports, roots, templates, to_v2};
use crate::deployment::Cluster;
use crate::kubernetes::Part;
use crate::report::say;
use crate::resource::{Role, Template};

pub(super) fn plan(cluster: &Cluster, plan: &mut Plan) -> Result<(), Refusal> {
    let (emqx, spec) = (&cluster.emqx, &cluster.emqx.spec_part);
    roots::plan(cluster, plan)?;
    plan.retire(
        &spec.at("config.mode"),
        "operator 3 has no modes, and removing a root does not undo what the broker has stored",
        "to undo a setting, write its old value in `config.roots`",
    );
    plan.retire(
        &spec.get("bootstrapAPIKeys"),
        "operator 3 takes no API keys from the resource",
        "restore the keys from a backup, or make them through the broker",
    );
    strategy(&spec.get("updateStrategy"), plan)?;
    templates::keep_replicas(cluster, plan);
    claim(cluster, plan)?;
    let cores = emqx.template(Role::Core);
    if cluster.deployment.replicants().is_some() && cluster.cores().replicas.is_some_and(|count| count < 2) {
        plan.flag(
            &cores.replicas().field,
            "replicants now need at least two cores",
            "add a core, or run no replicants",
        );
    }
    for template in templates::running(emqx) {
        pods(cluster, template, plan);
        ties_to_the_old_cluster(cluster, template, plan);
    }
    let of_pods = Role::BOTH.map(|role| emqx.template(role).part.clone());
    for template in of_pods.into_iter().chain(templates::services(emqx).map(|(_, template)| template)) {
        metadata(&template, plan);
    }
    ports::merge_by_name(cluster, plan);
    if plan.object()["metadata"]["resourceVersion"].is_string() {
        plan.note("this resource was read from a cluster; before you create it, remove `status`, the operator's annotations, and what the API server added to `metadata`");
    }
    Ok(())
}

fn strategy(strategy: &Part, plan: &mut Plan) -> Result<(), Refusal> {
    let kind = strategy.get("type");
    if kind.json == "Recreate" {
        plan.set(&kind.field, "RollingUpdate".into(), "set to `RollingUpdate`, the only type that is left");
    }
    plan.note("roll-outs are no longer blue-green: cores are replaced in place, one at a time, and `updateStrategy.replicants` paces the others");
    plan.retire(
        &strategy.get("initialDelaySeconds"),
        "a roll-out no longer waits before it evacuates a node",
        "use `evacuationStrategy.waitHealthCheck` to give a load balancer time; `minReadySeconds` means something else",
    );
    plan.rename(&strategy.at("evacuationStrategy.connEvictRate"), &["connectionEvictionRate"])?;
    plan.rename(&strategy.at("evacuationStrategy.sessEvictRate"), &["sessionEvictionRate"])
}

fn claim(cluster: &Cluster, plan: &mut Plan) -> Result<(), Refusal> {
    let cores = cluster.emqx.template(Role::Core);
    plan.rename(&cores.spec_part.get("volumeClaimTemplates"), &["persistentVolumeClaimSpec"])?;
    if !cluster.cores().is_persistent {
        plan.flag(
            cores.field(),
            "the cores kept their data in an `emptyDir`, and now each gets a claim, of 500Mi by default",
            "see that the cluster has a default storage class, or write `persistentVolumeClaimSpec`",
        );
    }
    plan.note(
        "the cores' claims cannot be changed later, and are deleted on scale-down and with the resource",
    );
    Ok(())
}

fn pods(cluster: &Cluster, template: &Template, plan: &mut Plan) {
    let spec = &template.spec_part;
    let of_pod = json!({
        "runAsUser": 1000, "runAsGroup": 1000, "fsGroup": 1000, "fsGroupChangePolicy": "Always", "supplementalGroups": [1000],
    });
    plan.keep_default(&spec.get("podSecurityContext"), of_pod);
    let of_container = json!({"runAsUser": 1000, "runAsGroup": 1000, "runAsNonRoot": true});
    plan.keep_default(&spec.get("containerSecurityContext"), of_container);

    for key in ["minAvailable", "maxUnavailable"] {
        let help = say!(
            "write a PodDisruptionBudget that selects the labels `apps.emqx.io/instance` (the new name), `apps.emqx.io/managed-by: emqx-operator` and `apps.emqx.io/db-role: {}`",
            template.role
        );
        plan.retire(&spec.get(key), "operator 3 makes no disruption budgets", help);
    }
    let probe = spec.get("readinessProbe");
    if !probe.json["httpGet"].is_object() && !probe.json.is_string()
        || probe.json["httpGet"]["path"] == "/status"
    {
        let message = "operator 3 replaces this probe with its own check of the node's availability";
        plan.retire(
            &probe,
            message,
            "accept that check, or write an HTTP GET of another path than `/status`",
        );
    }
    if !probe.is_set() {
        plan.note("the default readiness probe now asks whether the node is available, and fails at the first miss; the old one cannot be kept");
    }
    match template.role {
        Role::Replicant => to_v2::retire_pre_stop(template, plan),
        Role::Core if spec.at("lifecycle.preStop").is_set() => {
            plan.note(
                "the cores' `lifecycle.preStop` runs under operator 3, whereas operator 2.3 overwrites it",
            );
        }
        Role::Core => {}
    }
    ports::leave_the_dashboard(cluster, template, plan);
}

/// The resource is to get a new name, and to run beside the old pods for a while.
fn ties_to_the_old_cluster(cluster: &Cluster, template: &Template, plan: &mut Plan) {
    let (spec, Some(name)) = (&template.spec_part, cluster.emqx.name) else { return };
    let env = spec.get("env");
    let is_tie = |entry: &Part| {
        matches!(entry.json["name"].as_str(), Some("EMQX_NODE__COOKIE" | "EMQX_NODE_COOKIE"))
            || entry.json["value"].as_str().is_some_and(|value| value.contains(&format!("{name}-headless")))
    };
    if env.items().iter().any(is_tie) {
        let message = "a variable here gives the new nodes the old cluster's cookie or its headless Service, so they may join the old pods";
        plan.flag(&env.field, message, "remove it, or give it a new value when you rename the resource");
    }
    for part in ["affinity", "topologySpreadConstraints"].map(|key| spec.get(key)) {
        let text = part.json.to_string();
        if text.contains("apps.emqx.io/instance") && text.contains(&json!(name).to_string()) {
            let message = "it selects pods by the resource's name, and so would go on selecting the old ones";
            plan.flag(
                &part.field,
                message,
                "write the new name for `apps.emqx.io/instance` when you rename the resource",
            );
        }
    }
}

fn metadata(template: &Part, plan: &mut Plan) {
    for (key, part) in template.get("metadata").entries() {
        match key {
            "labels" | "annotations" => {}
            _ if matches!(key, "name" | "namespace") || !part.is_set() => {
                plan.remove(&part.field, "it had no effect, and only labels and annotations remain");
            }
            _ => plan.retire(
                &part,
                "a template has only labels and annotations now",
                "set it on the object itself",
            ),
        }
    }
}
