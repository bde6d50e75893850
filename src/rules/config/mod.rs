//! The settings of the broker's config.

mod config_overridden_by_image;
mod config_overridden_by_operator;
mod config_value_changed;
mod conflicting_settings;
mod deprecated_config_key;
mod ignored_config_root;
mod invalid_config_value;
mod missing_config_key;
mod packet_size_over_protocol;
mod unknown_config_key;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    unknown_config_key::RULE,
    invalid_config_value::RULE,
    missing_config_key::RULE,
    conflicting_settings::RULE,
    ignored_config_root::RULE,
    deprecated_config_key::RULE,
    config_value_changed::RULE,
    packet_size_over_protocol::RULE,
    config_overridden_by_operator::RULE,
    config_overridden_by_image::RULE,
];

#[cfg(feature = "manifest")]
pub(crate) const MISSING_CONFIG_KEY: &str = missing_config_key::RULE.name;
