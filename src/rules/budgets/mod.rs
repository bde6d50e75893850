//! How many pods may be down at once.

mod budget_invalid;
mod disruption_budget_blocks_drains;

use super::Rule;
use crate::resource::Part;

pub(super) const RULES: &[Rule] = &[budget_invalid::RULE, disruption_budget_blocks_drains::RULE];

/// A number of pods, or a share of them.
#[derive(Clone, Copy)]
enum Budget {
    Pods(i64),
    Percent(i64),
}

impl Budget {
    fn read(part: &Part) -> Option<Self> {
        let digits = |text: &str| {
            text.strip_suffix('%')
                .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?
                .parse()
                .ok()
        };
        part.integer().map(Self::Pods).or_else(|| part.text().and_then(digits).map(Self::Percent))
    }

    /// Kubernetes rounds a share up.
    fn of(self, replicas: i64) -> i64 {
        match self {
            Self::Pods(count) => count,
            Self::Percent(share) => share.saturating_mul(replicas).saturating_add(99) / 100,
        }
    }
}
