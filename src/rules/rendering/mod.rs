//! What Helm or Kustomize silently leaves undone. Their output has no trace of it, so only `--render` finds it.

mod chart_value_dropped;
mod kustomize_image_not_applied;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[chart_value_dropped::RULE, kustomize_image_not_applied::RULE];

#[cfg(feature = "cli")]
pub(crate) const CHART_VALUE_DROPPED: &str = chart_value_dropped::RULE.name;
#[cfg(feature = "cli")]
pub(crate) const KUSTOMIZE_IMAGE_NOT_APPLIED: &str = kustomize_image_not_applied::RULE.name;
