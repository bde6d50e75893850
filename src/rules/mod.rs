//! The rules: a folder for each family and a file for each rule, holding its check, its fix and its page.

#[macro_use]
mod rule;

pub(crate) mod broker;
mod budgets;
mod dashboard;
mod demands;
pub(crate) mod file;
mod guardrails;
mod overrides;
mod pairings;
mod pods;
mod rebalance;
mod services;
mod syntax;
mod updates;
mod volumes;

pub(crate) use rule::{Check, Rule};

/// In the order in which findings are reported.
const FAMILIES: &[(&str, &[Rule])] = &[
    ("Fields of a file", file::RULES),
    ("Config syntax", syntax::RULES),
    ("The broker's config and environment", broker::RULES),
    ("Operator, broker and licence", pairings::RULES),
    ("What the operator owns", overrides::RULES),
    ("Pods", pods::RULES),
    ("Services", services::RULES),
    ("The dashboard and probes", dashboard::RULES),
    ("Volumes and files", volumes::RULES),
    ("Updates", updates::RULES),
    ("Budgets", budgets::RULES),
    ("Rebalance", rebalance::RULES),
    ("Guardrails", guardrails::RULES),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(|(_, rules)| *rules)
}

/// Each family's title, and its rules.
#[cfg(feature = "manifest")]
pub(crate) fn families() -> &'static [(&'static str, &'static [Rule])] {
    FAMILIES
}

pub(crate) fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}
