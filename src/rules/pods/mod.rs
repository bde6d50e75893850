//! Templates that give no working pods.

mod template_without_spec;
mod zero_replicants;

use super::Rule;

pub(super) const RULES: &[Rule] = &[template_without_spec::RULE, zero_replicants::RULE];
