//! The image, and the operator, edition and licence that must go with it.

mod broker_unsupported;
mod evacuation_unavailable;
mod image_invalid;
mod malformed_license_key;
mod replicants_on_open_source;
mod single_node_license;

use crate::rules::Rule;

pub(super) use single_node_license::lacks_license;

pub(super) const RULES: &[Rule] = &[
    image_invalid::RULE,
    broker_unsupported::RULE,
    replicants_on_open_source::RULE,
    malformed_license_key::RULE,
    single_node_license::RULE,
    evacuation_unavailable::RULE,
];
