//! The rules: a folder for each subject and a file for each rule, holding its check, its fix and its page.

#[macro_use]
mod rule;

mod access;
mod advice;
mod budgets;
mod changed_values;
mod config;
mod dashboard;
pub(crate) mod fields;
mod guardrails;
mod images;
mod integrations;
mod listeners;
mod neighbours;
mod pods;
mod rebalance;
pub(crate) mod rendering;
mod services;
mod setting;
mod syntax;
mod updates;
mod variables;
mod volumes;
mod workloads;

pub(crate) use rule::{Check, Rule};
#[cfg(feature = "manifest")]
pub(crate) use {config::MISSING_CONFIG_KEY, syntax::CONFIG_SYNTAX};

/// In the order in which findings are reported.
const FAMILIES: &[(&str, &[Rule])] = &[
    ("Fields of the resource", fields::RULES),
    ("Config syntax", syntax::RULES),
    ("The broker's settings", config::RULES),
    ("Variables", variables::RULES),
    ("Authentication and credentials", access::RULES),
    ("Listeners", listeners::RULES),
    ("The rule engine and integrations", integrations::RULES),
    ("Images and licences", images::RULES),
    ("Pods", pods::RULES),
    ("Services", services::RULES),
    ("The dashboard and probes", dashboard::RULES),
    ("Volumes and files", volumes::RULES),
    ("ConfigMaps, Secrets and the files in them", neighbours::RULES),
    ("Brokers without the operator", workloads::RULES),
    ("Helm and Kustomize", rendering::RULES),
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
