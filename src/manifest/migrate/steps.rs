//! What to do in the cluster for each step. It comes from the vendor's documents and the operator's source.

use super::templates;
use crate::broker::releases::{SINGLE_EDITION, UP_TO_5_1_0};
use crate::deployment::Cluster;
use crate::report::{Certainty, Shown, say};
use crate::resource::{ApiVersion, Role};

/// `cluster` is the resource before the step.
pub(super) fn live(cluster: &Cluster, to: ApiVersion, goal: ApiVersion) -> Vec<Shown> {
    let file = if to == goal {
        "the migrated file".into()
    } else {
        say!("the resource as {} (`migrate --to {}` makes that of the file as it was before)", to, to)
    };
    match to {
        ApiVersion::V2alpha1 => Vec::new(),
        ApiVersion::V2beta1 => to_2_2(cluster, &file),
        ApiVersion::V2 => to_2_3(cluster, &file),
        ApiVersion::V3beta1 => to_3_0(cluster),
    }
}

fn to_2_2(cluster: &Cluster, file: &Shown) -> Vec<Shown> {
    let image = match cluster.broker().is_in(UP_TO_5_1_0) {
        Certainty::Never => "".into(),
        _ => say!(", with an image of EMQX 5.1.1 or later in place of {}", cluster.broker()),
    };
    vec![
        "Under operator 2.1, copy every label of the resource into both pod templates, or skip operator 2.2.0, which misses pods without them.".into(),
        "Back up the data, since it is not known how well operator 2.2 takes over the pods of 2.1. Then upgrade the operator to 2.2. Its webhook converts the stored resource, forces `cluster.local`, and drops a replicant template without `replicas`.".into(),
        say!(
            "Apply {}{}. The cores move to a new StatefulSet with new claims, and get their data by joining. Never apply v2alpha1 again: that erases the newer fields.",
            file,
            image
        ),
    ]
}

fn to_2_3(cluster: &Cluster, file: &Shown) -> Vec<Shown> {
    let emqx = &cluster.emqx;
    let broker = match cluster.broker().is_in(SINGLE_EDITION) {
        Certainty::Always => {
            "Under operator 2.2, see that this cluster has a licence for more than one node".into()
        }
        _ => say!(
            "Under operator 2.2, bring this cluster from {} to EMQX 5.9 or later, and set `license.key` in the same change (`check --upgrade-broker` previews that)",
            cluster.broker()
        ),
    };
    let mut steps = vec![say!(
        "{}. Every other EMQX must be on 5.9 or later and v2beta1 too, and no EmqxBroker, EmqxEnterprise or EmqxPlugin may be left.",
        broker
    )];
    if Role::BOTH.iter().any(|&role| emqx.template(role).tolerations_in_old_spelling().is_some()) {
        steps.push("Still as v2beta1, apply the resource with `tolerations` in place of `toleRations`, which operator 2.3 loses.".into());
    }
    let single = if cluster.deployment.size() == Some(1) {
        " This cluster has one node, and cannot do that on the built-in licence."
    } else {
        ""
    };
    steps.extend([
        "Set `spec.conversion.strategy` to `None` on the EMQX and Rebalance CRDs. The Helm chart does that by itself.".into(),
        "Delete the old operator, with its roles and both webhook configurations.".into(),
        say!("Install operator 2.3. Every cluster then rolls out blue-green at once.{}", single),
        say!("Apply {}.", file),
    ]);
    steps
}

fn to_3_0(cluster: &Cluster) -> Vec<Shown> {
    let name = templates::name(&cluster.emqx);
    let namespace = cluster.emqx.metadata.namespace().as_written;
    let flag = namespace.map(|namespace| say!(" -n {}", Shown::name(namespace))).unwrap_or_default();
    vec![
        say!(
            "Operator 3.0 means a NEW CLUSTER: it converts no resource and adopts no pod, so sessions, queued messages and durable storage do not come along, and all clusters must move together. Keep the image as it is. Save the resource with `kubectl get emqx {}{} -o yaml`, and the data with `emqx ctl data export`.",
            name,
            flag
        ),
        say!(
            "Give the migrated resource a new `metadata.name`, and copy the Secret `{}-bootstrap-api-key` to that name. Do not copy `{}-node-cookie`.",
            name,
            name
        ),
        say!(
            "Stop operator 2.3, and run `kubectl delete emqx {}{} --cascade=orphan`. When every EMQX is deleted in that way, delete any Rebalance, the operator and both CRDs.",
            name,
            flag
        ),
        "Install operator 3.0, apply the migrated file, wait for `Ready` and `ConfigApplied`, and run `emqx ctl data import`.".into(),
        say!("Move the clients from the Service `{}-listeners` to the new one.", name),
        "Scale the old StatefulSets and ReplicaSets to zero. Delete them and their claims last.".into(),
    ]
}
