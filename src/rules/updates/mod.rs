//! Updates that are refused, are ignored or lose data. Each compares meanings, so the operator's own write passes.

mod api_keys_changed;
mod broker_downgraded;
mod claim_changed;
mod config_frozen;
mod config_key_removed;
mod config_shape_changed;
mod cookie_changed;
mod dashboard_port_changed;
mod empty_list_stops_update;
mod image_changed_with_config;
mod live_replicants_removed;
mod mount_changed_with_config;
mod read_only_root_changed;
mod replicant_template_removed;
mod service_field_immutable;
mod single_node_rollout;
mod upgrade_hazard;

use crate::deployment::Cluster;
use crate::hocon::Node;
use crate::rules::Rule;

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
    empty_list_stops_update::RULE,
    upgrade_hazard::RULE,
];

/// Both configs as written. If either does not parse, nothing can be said of a change to it.
fn configs<'c>(old: &'c Cluster, new: &'c Cluster) -> Option<(&'c Node, &'c Node)> {
    old.config().root().zip(new.config().root())
}
