//! What several steps do to the templates of pods and Services.

use serde_json::Value;

use super::plan::{Plan, Refusal};
use crate::deployment::Cluster;
use crate::kubernetes::Part;
use crate::report::{Shown, say};
use crate::resource::{ApiVersion, Emqx, Role, ServiceKind, Template};

pub(super) fn name(emqx: &Emqx) -> Shown {
    emqx.metadata.name().as_written.map_or("<name>".into(), Shown::name)
}

/// The cores' template, whether or not it is written, and the replicants' if it has a `spec`.
pub(super) fn running<'e, 'a>(emqx: &'e Emqx<'a>) -> impl Iterator<Item = &'e Template<'a>> {
    let templates = Role::BOTH.into_iter().map(|role| emqx.template(role));
    templates.filter(|template| template.role == Role::Core || template.spec_part.is_set())
}

/// Those that are written, even if they are turned off.
pub(super) fn services<'a>(emqx: &Emqx<'a>) -> impl Iterator<Item = (ServiceKind, Part<'a>)> {
    [
        (ServiceKind::Listeners, "listenersServiceTemplate"),
        (ServiceKind::Dashboard, "dashboardServiceTemplate"),
    ]
    .into_iter()
    .filter_map(|(kind, key)| Some((kind, emqx.spec_part.find(key)?)))
}

/// Writes out how many pods there are, where another default, or another release's, would change that.
pub(super) fn keep_replicas(cluster: &Cluster, plan: &mut Plan) {
    let emqx = &cluster.emqx;
    for pods in &cluster.deployment.pods {
        let spec = &emqx.template(pods.role).spec_part;
        if let Some(replicas) = pods.replicas.filter(|_| plan.to != ApiVersion::V2 || !spec.is_set()) {
            plan.keep_default(&spec.get("replicas"), replicas.into());
        }
    }
    let replicants = emqx.template(Role::Replicant);
    if replicants.missing_spec().is_some() && plan.to != ApiVersion::V3beta1 {
        plan.remove(replicants.field(), "without a `spec` it makes no pods, and crashes the operator");
    }
}

/// The operator joins the two spellings, as long as it knows both.
pub(super) fn respell_tolerations(spec: &Part, plan: &mut Plan) -> Result<(), Refusal> {
    let (old, new) = (spec.get("toleRations"), spec.get("tolerations"));
    match (old.json, spec.json.get("tolerations")) {
        (_, None) => plan.rename(&old, &["tolerations"])?,
        _ if spec.json.get("toleRations").is_none() => {}
        (Value::Array(_) | Value::Null, Some(Value::Array(_) | Value::Null)) => {
            let known = new.items();
            for toleration in old.items().iter().filter(|it| known.iter().all(|known| known.json != it.json))
            {
                plan.append(&new.field, toleration.json.clone(), say!("added `{}`", toleration.field));
            }
            plan.remove(&old.field, "its entries are now in `tolerations`");
        }
        _ => plan.retire(
            &old,
            "it cannot be joined with `tolerations`, as one is no list",
            "add its entries there",
        ),
    }
    Ok(())
}

/// The containers beside the broker's.
pub(super) fn other_containers<'a>(spec: &Part<'a>) -> Vec<Part<'a>> {
    [spec.list("initContainers"), spec.list("extraContainers")].concat()
}

/// Those of all containers.
pub(super) fn mounts_of<'a>(spec: &Part<'a>, volume: &str) -> Vec<Part<'a>> {
    let mut mounts = spec.list("extraVolumeMounts");
    mounts.extend(other_containers(spec).iter().flat_map(|container| container.list("volumeMounts")));
    mounts.retain(|mount| mount.json["name"] == volume);
    mounts
}

/// For a volume of the operator's, unless the template has its own of that name.
pub(super) fn rename_mounts(spec: &Part, old: &str, new: &str, plan: &mut Plan) {
    if spec.list("extraVolumes").iter().all(|volume| volume.json["name"] != old) {
        for mount in mounts_of(spec, old) {
            plan.set(&mount.field.key("name"), new.into(), say!("the volume is now `{}`", Shown::name(new)));
        }
    }
}
