//! Templates that give no working pods.

mod container_invalid;
mod empty_pull_secret;
mod endless_rollout;
mod label_invalid;
mod labels_missing_on_pods;
mod name_unusable;
mod negative_history_limit;
mod node_label_misspelt;
mod old_tolerations_lost;
mod pod_cannot_start;
mod pod_field_invalid;
mod pre_stop_hook_replaced;

mod replica_count;
mod reserved_label;
mod single_core_with_replicants;
mod spread_constraints_ignored;
mod template_without_spec;

mod zero_replicants;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    template_without_spec::RULE,
    empty_pull_secret::RULE,
    negative_history_limit::RULE,
    zero_replicants::RULE,
    replica_count::RULE,
    single_core_with_replicants::RULE,
    name_unusable::RULE,
    label_invalid::RULE,
    reserved_label::RULE,
    labels_missing_on_pods::RULE,
    container_invalid::RULE,
    pod_field_invalid::RULE,
    pod_cannot_start::RULE,
    endless_rollout::RULE,
    spread_constraints_ignored::RULE,
    pre_stop_hook_replaced::RULE,
    old_tolerations_lost::RULE,
    node_label_misspelt::RULE,
];
