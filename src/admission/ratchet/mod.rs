//! On an update only new errors deny, so that a running cluster can always be annotated, scaled and mended.
//!
//! An error is old if the stored resource has one with the same [identity](crate::report::Finding::identities), or if
//! one of its errors merely hid it: a config that cannot be read ([`behind_syntax`]), an image that is none, or an
//! error in the same block ([`beside_mends`]).

mod behind_syntax;
mod beside_mends;

use std::cell::OnceCell;

use serde_json::Value;

use super::runner::{Model, Runner};
use super::{Neighbourhood, edits};
use crate::broker::Reference;
use crate::deployment::Cluster;
use crate::report::{Field, Finding, Severity, Tally};
use crate::rules;
use behind_syntax::Texts;
use beside_mends::Mends;

/// The stored resource, and what was wrong with it. Neither is worked out for an update that does not need it.
pub(super) struct Ratchet<'a> {
    runner: Runner<'a>,
    object: &'a Value,
    neighbours: &'a Neighbourhood,
    /// Those that only a reader of files can make.
    file_findings: Vec<Finding>,
    model: OnceCell<Option<Model<'a>>>,
    findings: OnceCell<Stored>,
}

/// Exempt ones count too: taking an exemption off must not trap a resource.
struct Stored {
    errors: Vec<Finding>,
    all: Tally,
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

fn errors(findings: &[Finding]) -> Tally {
    Tally::of(findings.iter().filter(|finding| is_error(finding)))
}

impl<'a> Ratchet<'a> {
    pub(super) fn new(
        runner: Runner<'a>,
        object: &'a Value,
        neighbours: &'a Neighbourhood,
        file_findings: Vec<Finding>,
    ) -> Self {
        Self { runner, object, neighbours, file_findings, model: OnceCell::new(), findings: OnceCell::new() }
    }

    pub(super) fn model(&self) -> Option<&Model<'a>> {
        self.model.get_or_init(|| self.runner.model(self.object, None)).as_ref()
    }

    fn stored(&self) -> &Stored {
        self.findings.get_or_init(|| {
            let alone = self.model().map(|model| self.runner.run(model, None)).unwrap_or_default();
            let mut findings = self.neighbours.revise(alone, self.runner, self.object, None);
            findings.extend_from_slice(&self.file_findings);
            let all = Tally::of(&findings);
            findings.retain(is_error);
            Stored { errors: findings, all }
        })
    }

    /// Whether the stored resource had this finding, at any severity.
    pub(super) fn had(&self, finding: &Finding) -> bool {
        self.stored().all.has(finding)
    }

    /// Whether a rule about changes objects to one that mends a stored error. What was refused never took effect.
    pub(super) fn objects_to_a_mend(&self, finding: &Finding) -> bool {
        let may_be = is_error(finding)
            && rules::named(finding.rule)
                .is_some_and(|rule| rule.is_about_a_change() && !rule.protects_operator);
        let is_mended =
            |old: &Finding| old.key == finding.key && old.field.steps().starts_with(&finding.field.steps());
        may_be && self.stored().errors.iter().any(is_mended)
    }

    /// Turns the old errors among the findings of `updated` into warnings, and adds the new errors that an old one hides.
    /// A warning that has become an error, as when a floating tag is pinned, counts as new.
    pub(super) fn apply(&self, findings: &mut Vec<Finding>, updated: &Value) {
        if !findings.iter().any(is_error) || self.stored().errors.is_empty() {
            return;
        }
        let mut old = errors(&self.stored().errors);
        let mut unused = old.clone();
        let are_all_old = findings.iter().filter(|it| is_error(it)).all(|it| unused.take(it));
        let may_hide_more = !are_all_old || self.cluster().is_some_and(|it| it.delivery.is_stopped());
        let after = (may_hide_more && self.object["spec"] != updated["spec"])
            .then(|| self.runner.model(updated, Some(self.object)))
            .flatten();
        let Some((before, after)) = self.cluster().zip(after.as_ref().and_then(Model::cluster)) else {
            return soften(findings, |finding| old.take(finding));
        };

        let with_image = self.with_mended_image(updated);
        with_image.iter().for_each(|stored| old.merge(errors(&self.judge(stored))));
        let stored = with_image.as_ref().unwrap_or(self.object);
        let judge = |object: &Value| self.judge(object);
        let texts = Texts::new(&judge, (stored, before), (updated, after));
        old.merge(texts.hidden_in_stored());

        let shown = Tally::of(&*findings);
        let hidden = texts.hidden_in_update(&shown, &old);
        let mends = Mends::new(
            &judge,
            (self.object, before),
            after,
            self.stored().errors.iter().filter(|error| !shown.has(error)),
        );
        soften(findings, |finding| old.take(finding) || mends.uncover(finding));
        findings.extend(hidden);
    }

    fn cluster(&self) -> Option<&Cluster<'a>> {
        self.model()?.cluster()
    }

    /// The findings of a variant of either revision, as if it were created.
    fn judge(&self, object: &Value) -> Vec<Finding> {
        self.runner.model(object, None).map(|model| self.runner.run(&model, None)).unwrap_or_default()
    }

    /// An image that is no reference names no release, and so nothing was proven of the config. It was meant as what
    /// it is without its blanks and capitals, or else as the one that takes its place.
    fn with_mended_image(&self, updated: &Value) -> Option<Value> {
        let is_image = |image: &str| Reference::split(image).is_valid();
        let written = self.object["spec"]["image"].as_str().unwrap_or_default();
        let replacement =
            updated["spec"]["image"].as_str().filter(|image| is_image(image) && !is_image(written))?;
        let tidied =
            written.replace(|c: char| c.is_whitespace() || "\"'".contains(c), "").to_ascii_lowercase();
        let meant = if is_image(&tidied) { &tidied } else { replacement };
        Some(edits::with_value(self.object, &Field::at("spec.image"), meant.into()))
    }
}

fn soften(findings: &mut [Finding], mut is_old: impl FnMut(&Finding) -> bool) {
    for finding in findings.iter_mut().filter(|finding| is_error(finding) && is_old(finding)) {
        finding.soften("already there before this update");
    }
}
