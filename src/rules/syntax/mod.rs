//! Config text that the broker or the operator cannot read, or reads wrongly.

mod config_over_annotation_limit;
mod config_root_braces;
mod config_syntax;
mod config_too_large;
mod operator_cannot_parse_config;
mod operator_crashes_on_config;
mod operator_misprints_config;
mod operator_misreads_config;
mod parser_findings;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    config_syntax::RULE,
    config_too_large::RULE,
    config_over_annotation_limit::RULE,
    config_root_braces::RULE,
    operator_crashes_on_config::RULE,
    operator_cannot_parse_config::RULE,
    operator_misreads_config::RULE,
    operator_misprints_config::RULE,
];

#[cfg(feature = "manifest")]
pub(crate) const CONFIG_SYNTAX: &str = config_syntax::RULE.name;
