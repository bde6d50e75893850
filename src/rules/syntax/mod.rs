//! Config text that the broker or the operator cannot read, or reads wrongly.

use super::Rule;

pub(super) const RULES: &[Rule] = &[];
