//! Operator, broker, edition and licence that do not go together.

mod broker_unsupported;
mod evacuation_unavailable;
mod image_invalid;
mod replicants_on_open_source;
mod single_node_license;

pub(super) use single_node_license::lacks_license;

use super::Rule;

pub(super) const RULES: &[Rule] = &[
    image_invalid::RULE,
    broker_unsupported::RULE,
    replicants_on_open_source::RULE,
    single_node_license::RULE,
    evacuation_unavailable::RULE,
];
