//! Runs the rules over a resource, at the levels that the settings give them.

use serde_json::Value;

use crate::operator::{Cluster, Operator};
use crate::report::{Finding, Severity, say};
use crate::resource::{Part, Reading, Resource};
use crate::rules::{self, Check, Rule};
use crate::settings::{Level, Releases, Settings};

#[derive(Clone, Copy)]
pub(super) struct Runner<'a> {
    pub settings: &'a Settings,
    pub reading: Reading,
}

/// What rules read.
pub(super) enum Model<'a> {
    Cluster(Box<Cluster<'a>>),
    RebalanceSpec(Part<'a>),
}

impl<'a> Model<'a> {
    pub(super) fn cluster(&self) -> Option<&Cluster<'a>> {
        if let Self::Cluster(cluster) = self { Some(cluster) } else { None }
    }
}

impl<'a> Runner<'a> {
    /// `None` for an object that the policy does not judge.
    pub(super) fn model<'o>(&self, object: &'o Value, stored: Option<&'o Value>) -> Option<Model<'o>>
    where
        'a: 'o,
    {
        Some(match Resource::of(object, self.reading)? {
            Resource::Emqx(emqx) => {
                let stored = match stored.and_then(|stored| Resource::of(stored, self.reading)) {
                    Some(Resource::Emqx(stored)) => Some(stored),
                    _ => None,
                };
                Model::Cluster(Box::new(Cluster { stored, ..Cluster::new(emqx, self.settings) }))
            }
            Resource::Rebalance(root) => Model::RebalanceSpec(root.get("spec")),
        })
    }

    /// Rules about changes run only if there is a model from `before`.
    pub(super) fn run(&self, model: &Model, before: Option<&Model>) -> Vec<Finding> {
        let operator = model.cluster().map(|cluster| cluster.operator);
        let mut findings = Vec::new();
        for rule in rules::all() {
            let level = self.settings.level(rule.name);
            let is_on = level.map_or(!rule.is_opt_in, |level| level != Level::Off);
            if !is_on || operator.is_some_and(|operator| !operator.is(rule.operators)) {
                continue;
            }
            let first = findings.len();
            match (rule.check, before, model) {
                (Check::Cluster(check), _, Model::Cluster(new)) => check(new, &mut findings),
                (Check::Change(check), Some(Model::Cluster(old)), Model::Cluster(new)) => {
                    check(old, new, &mut findings)
                }
                (Check::Rebalance(check), _, Model::RebalanceSpec(new)) => check(new, &mut findings),
                (
                    Check::RebalanceChange(check),
                    Some(Model::RebalanceSpec(old)),
                    Model::RebalanceSpec(new),
                ) => {
                    check(old, new, &mut findings);
                }
                _ => {}
            }
            for finding in &mut findings[first..] {
                complete(finding, rule, operator, level);
            }
        }
        findings
    }

    /// Findings that were made elsewhere, at the levels of their rules.
    pub(super) fn levelled(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain_mut(|finding| {
            let level = self.settings.level(finding.rule);
            if let Some(Level::On(severity)) = level {
                finding.severity = severity;
            }
            level != Some(Level::Off)
        });
        findings
    }
}

/// Adds what holds for every finding of a rule.
fn complete(finding: &mut Finding, rule: &Rule, operator: Option<Operator>, level: Option<Level>) {
    finding.rule = rule.name;
    finding.stands_alone |= rule.stands_alone;
    if let Some(operator) = operator.filter(|_| rule.operators != Releases::ALL) {
        if !operator.is_known() {
            finding.severity = Severity::Warning;
        }
        if operator.is_assumed && !finding.message.contains(&operator.to_string()) {
            finding.message += &say!(", under {}", operator);
        }
    }
    if let Some(Level::On(severity)) = level {
        finding.severity = severity;
    }
    if rule.is_about_a_change() && !rule.protects_operator && finding.severity == Severity::Error {
        finding.help += &say!(
            "; to go ahead anyway, add the annotation `{}{}: <reason>`",
            Rule::IGNORE_PREFIX,
            rule.name
        );
    }
}
