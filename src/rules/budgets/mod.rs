//! How many pods may be down at once.

mod budget_invalid;
mod disruption_budget_blocks_drains;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[budget_invalid::RULE, disruption_budget_blocks_drains::RULE];
