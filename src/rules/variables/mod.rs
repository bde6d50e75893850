//! The `EMQX_*` variables of the broker's container.

mod env_crashes_boot;
mod env_value_changed;
mod ignored_env_variable;
mod operator_variable_overridden;
mod unknown_security_profile;
mod variable_missing_on_replicants;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    env_crashes_boot::RULE,
    ignored_env_variable::RULE,
    env_value_changed::RULE,
    operator_variable_overridden::RULE,
    variable_missing_on_replicants::RULE,
    unknown_security_profile::RULE,
];
