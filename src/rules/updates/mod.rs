//! Updates that are refused, are ignored or lose data. Each compares meanings, so the operator's own write passes.

mod api_keys_changed;
mod broker_downgraded;
mod claim_changed;
mod config_frozen;
mod config_key_removed;
mod config_shape_changed;
mod cookie_changed;
mod dashboard_port_changed;
mod image_changed_with_config;
mod live_replicants_removed;
mod mount_changed_with_config;
mod read_only_root_changed;
mod replicant_template_removed;
mod service_field_immutable;
mod single_node_rollout;

use super::Rule;
use crate::hocon::Node;
use crate::operator::{Cluster, releases};
use crate::resource::{same_meaning, same_meaning_but};

pub(super) const RULES: &[Rule] = &[
    replicant_template_removed::RULE,
    config_shape_changed::RULE,
    live_replicants_removed::RULE,
    claim_changed::RULE,
    api_keys_changed::RULE,
    cookie_changed::RULE,
    dashboard_port_changed::RULE,
    service_field_immutable::RULE,
    mount_changed_with_config::RULE,
    image_changed_with_config::RULE,
    config_frozen::RULE,
    read_only_root_changed::RULE,
    config_key_removed::RULE,
    single_node_rollout::RULE,
    broker_downgraded::RULE,
];

/// Both configs as written. If either does not parse, nothing can be said of a change to it.
fn configs<'c>(old: &'c Cluster, new: &'c Cluster) -> Option<(&'c Node, &'c Node)> {
    old.config.root().zip(new.config.root())
}

/// Whether the update changes the cores' pod template, which replaces the pods.
fn replaces_cores(old: &Cluster, new: &Cluster) -> bool {
    const IN_THE_POD: [&str; 5] =
        ["image", "imagePullPolicy", "imagePullSecrets", "serviceAccountName", "clusterDomain"];
    const NOT_IN_THE_POD: [&str; 5] =
        ["replicas", "minAvailable", "maxUnavailable", "volumeClaimTemplates", "persistentVolumeClaimSpec"];
    let (before, after) = (&old.cores().template, &new.cores().template);
    let differs = |key: &&str| match *key {
        "clusterDomain" => old.emqx.cluster_domain() != new.emqx.cluster_domain(),
        _ => !same_meaning(&old.emqx.spec.json[key], &new.emqx.spec.json[key]),
    };
    let not_on_pods: &[&str] = if new.operator.is(releases::KEEPS_ANNOTATIONS_OFF_PODS) {
        &["name", "annotations"]
    } else {
        &["name"]
    };
    IN_THE_POD.iter().any(differs)
        || before.is_persistent() != after.is_persistent()
        || old.cores().ports != new.cores().ports
        || !same_meaning_but(&before.whole.json["metadata"], &after.whole.json["metadata"], not_on_pods)
        || !same_meaning_but(before.spec.json, after.spec.json, &NOT_IN_THE_POD)
}
