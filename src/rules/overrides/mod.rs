//! Settings that the operator owns, and what a manifest hands to it.

mod api_key_malformed;
mod config_over_annotation_limit;
mod config_overridden_by_operator;
mod cookie_in_config_roots;
mod number_out_of_range;
mod operator_variable_overridden;
mod unexpanded_placeholder;
mod unreadable_field;

use super::Rule;

pub(super) const RULES: &[Rule] = &[
    unreadable_field::RULE,
    number_out_of_range::RULE,
    operator_variable_overridden::RULE,
    config_overridden_by_operator::RULE,
    cookie_in_config_roots::RULE,
    api_key_malformed::RULE,
    unexpanded_placeholder::RULE,
    config_over_annotation_limit::RULE,
];
