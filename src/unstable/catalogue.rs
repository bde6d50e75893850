//! The rules and their fixes, for the tests.

use serde_json::Value;

use crate::admission::{self, Subject};
use crate::kubernetes::Reading;
use crate::rules::{self, Check};
use crate::{AppliedFix, Settings};

pub struct RuleEntry {
    pub name: &'static str,
    pub family: &'static str,
    pub summary: &'static str,
    pub page: String,
    pub is_opt_in: bool,
    pub is_file_only: bool,
}

pub fn rule_entries() -> Vec<RuleEntry> {
    let rules =
        rules::families().iter().flat_map(|&(family, rules)| rules.iter().map(move |rule| (family, rule)));
    rules
        .map(|(family, rule)| RuleEntry {
            name: rule.name,
            family,
            summary: rule.summary(),
            page: rule.page(),
            is_opt_in: rule.is_opt_in,
            is_file_only: matches!(rule.check, Check::File),
        })
        .collect()
}

/// Makes every fix, as the CLI does.
pub fn fix(object: &Value, old: Option<&Value>, settings: &Settings) -> (Value, Vec<AppliedFix>) {
    admission::fix(Subject::new(object, old, Reading::File), settings)
}
