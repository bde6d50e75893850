//! Runs the rules over a resource, at the levels that the settings give them.

use std::cell::OnceCell;

use serde_json::Value;

use super::ratchet::{self, OldFindings};
use super::{Subject, edits};
use crate::operator::{Cluster, Operator};
use crate::report::{Finding, LineIndex, Severity};
use crate::resource::{Part, Resource};
use crate::rules::{self, Check, Rule};
use crate::settings::{Level, Releases, Settings};

/// What stays the same while a resource is judged, mended and judged again.
pub(super) struct Evaluation<'a> {
    subject: Subject<'a>,
    settings: &'a Settings,
    stored: Option<Resource<'a>>,
    /// Both are worked out at most once, and not at all for an update that leaves a healthy `spec` alone.
    stored_model: OnceCell<Model<'a>>,
    old_findings: OnceCell<OldFindings>,
}

/// What rules read.
enum Model<'a> {
    Cluster(Box<Cluster<'a>>),
    RebalanceSpec(Part<'a>),
}

impl<'a> Model<'a> {
    fn new(resource: Resource<'a>, stored: Option<&Resource<'a>>, settings: &'a Settings) -> Self {
        match resource {
            Resource::Emqx(emqx) => {
                let stored =
                    if let Some(Resource::Emqx(stored)) = stored { Some(stored.clone()) } else { None };
                Self::Cluster(Box::new(Cluster { stored, ..Cluster::new(emqx, settings) }))
            }
            Resource::Rebalance(root) => Self::RebalanceSpec(root.get("spec")),
        }
    }
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(subject: Subject<'a>, settings: &'a Settings) -> Self {
        let stored = subject.old.and_then(|old| Resource::of(old, subject.reading));
        Self { subject, settings, stored, stored_model: OnceCell::new(), old_findings: OnceCell::new() }
    }

    /// The findings for the subject, or for a mended copy of it.
    pub(super) fn findings(&self, object: &Value) -> Vec<Finding> {
        let Some(resource) = Resource::of(object, self.subject.reading) else { return Vec::new() };
        let model = Model::new(resource, self.stored.as_ref(), self.settings);
        let changes_spec = self.subject.old.is_some_and(|old| old["spec"] != object["spec"]);
        let mut findings = self.run(&model, if changes_spec { self.stored_model() } else { None });
        findings.retain(|finding| finding.stands_alone || !self.subject.is_fragment);
        findings.retain(|finding| {
            !(self.is_exempt(finding) || changes_spec && ratchet::is_a_cure(finding, self))
        });
        if let Model::Cluster(cluster) = &model {
            locate(&mut findings, cluster.config.text.unwrap_or_default());
        }
        findings
    }

    /// What the stored resource had, exempt or not: taking an exemption off must not trap it.
    pub(super) fn old_findings(&self) -> &OldFindings {
        self.old_findings.get_or_init(|| {
            let Some(model) = self.stored_model() else { return OldFindings::default() };
            let mut findings = self.run(model, None);
            if self.unreadable_old_config().is_some() {
                findings.extend(self.hidden_by_old_config());
            }
            OldFindings::of(findings)
        })
    }

    /// The stored config's text, if no broker can read it.
    pub(super) fn unreadable_old_config(&self) -> Option<&'a str> {
        let Model::Cluster(stored) = self.stored_model()? else { return None };
        stored.config.text.filter(|_| stored.config.root().is_none())
    }

    /// The faults outside the stored config that show once that config is out of the way.
    fn hidden_by_old_config(&self) -> Vec<Finding> {
        let (Some(old), Some(Resource::Emqx(stored))) = (self.subject.old, &self.stored) else {
            return Vec::new();
        };
        let config = stored.config().field;
        let emptied = edits::with_value(old, &config, "".into());
        let mut findings = Resource::of(&emptied, self.subject.reading)
            .map_or_else(Vec::new, |resource| self.run(&Model::new(resource, None, self.settings), None));
        findings.retain(|finding| finding.field != config);
        findings
    }

    /// Findings made elsewhere, at the levels of their rules and without the exempt ones.
    pub(super) fn levelled(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain_mut(|finding| {
            let level = self.settings.level(finding.rule);
            if let Some(Level::On(severity)) = level {
                finding.severity = severity;
            }
            level != Some(Level::Off) && !self.is_exempt(finding)
        });
        findings
    }

    fn stored_model(&self) -> Option<&Model<'a>> {
        let stored = self.stored.as_ref()?;
        Some(self.stored_model.get_or_init(|| Model::new(stored.clone(), None, self.settings)))
    }

    fn run(&self, model: &Model, stored: Option<&Model>) -> Vec<Finding> {
        let operator = if let Model::Cluster(cluster) = model { Some(cluster.operator) } else { None };
        let mut findings = Vec::new();
        for rule in rules::all() {
            let level = self.settings.level(rule.name);
            let is_on = level.map_or(!rule.is_opt_in, |level| level != Level::Off);
            if !is_on || operator.is_some_and(|operator| !operator.is(rule.operators)) {
                continue;
            }
            let first = findings.len();
            match (rule.check, stored, model) {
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

    fn is_exempt(&self, finding: &Finding) -> bool {
        let Some(annotations) = self.subject.object["metadata"]["annotations"].as_object() else {
            return false;
        };
        let reason = annotations.get(&[Rule::IGNORE_PREFIX, finding.rule].concat()).and_then(Value::as_str);
        // An undo is a change too, so a rule about changes can always be overridden.
        let may_be_ignored = |rule: &Rule| {
            !rule.protects_operator && (self.settings.allow_exemptions || rule.is_about_a_change())
        };
        reason.is_some_and(|reason| !reason.trim().is_empty())
            && rules::named(finding.rule).is_some_and(may_be_ignored)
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
            finding.message += &format!(", under {operator}");
        }
    }
    if let Some(Level::On(severity)) = level {
        finding.severity = severity;
    }
    if rule.is_about_a_change() && !rule.protects_operator && finding.severity == Severity::Error {
        finding.help += &format!(
            "; to go ahead anyway, add the annotation `{}{}: <reason>`",
            Rule::IGNORE_PREFIX,
            rule.name
        );
    }
}

fn locate(findings: &mut [Finding], config_text: &str) {
    let index = OnceCell::new();
    for finding in findings {
        if let Some(span) = finding.span {
            let (line, column) = index.get_or_init(|| LineIndex::new(config_text)).position(span.start());
            (finding.line, finding.column) = (Some(line), Some(column));
        }
    }
}
