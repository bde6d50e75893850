//! The rule engine, and the names by which rules, actions and validations refer to each other.

mod doubtful_rule_sql;
mod rule_action_invalid;
mod undefined_reference;
mod unknown_event;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] =
    &[rule_action_invalid::RULE, unknown_event::RULE, doubtful_rule_sql::RULE, undefined_reference::RULE];
