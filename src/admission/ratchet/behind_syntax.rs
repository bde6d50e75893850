//! A parser stops at its first error, which hides every other fault of the config. These are brought out by judging
//! the resource with other texts in place of its own: the same one repaired, or a part of the updated one.

use serde_json::Value;

use super::{errors, is_error};
use crate::admission::edits;
use crate::deployment::Cluster;
use crate::hocon::{self, ErrorKind, Outline, Repairs};
use crate::operator::Obstacle;
use crate::report::{Finding, Tally};

/// A resource, and its model.
type Revision<'r> = (&'r Value, &'r Cluster<'r>);

pub(super) struct Texts<'r> {
    judge: &'r dyn Fn(&Value) -> Vec<Finding>,
    stored: Revision<'r>,
    updated: Revision<'r>,
    /// The stored text and the updated one, if the stored one cannot be read.
    outlines: Option<(Outline<'r>, Outline<'r>)>,
}

impl<'r> Texts<'r> {
    pub(super) fn new(
        judge: &'r dyn Fn(&Value) -> Vec<Finding>,
        stored: Revision<'r>,
        updated: Revision<'r>,
    ) -> Self {
        let outline = |(_, cluster): Revision<'r>| {
            Outline::of(cluster.config().text()?, cluster.config().options.dialect)
        };
        let outlines =
            stored.1.delivery.is_stopped().then(|| outline(stored).zip(outline(updated))).flatten();
        Self { judge, stored, updated, outlines }
    }

    fn judge_with(&self, (object, cluster): Revision, text: &str) -> Vec<Finding> {
        (self.judge)(&edits::with_value(object, &cluster.config().field, text.into()))
    }

    /// The errors that the stored resource has behind its first syntax error.
    pub(super) fn hidden_in_stored(&self) -> Tally {
        let config = self.stored.1.config();
        let Some(text) = config.text().filter(|_| self.stored.1.delivery.is_stopped()) else {
            return Tally::default();
        };
        let Some((before, after)) = &self.outlines else {
            // Of a text beyond the limits nothing is known, but the rest of the resource was what it is.
            let findings = self.judge_with(self.stored, "");
            return Tally::of(
                findings.iter().filter(|finding| is_error(finding) && finding.field != config.field),
            );
        };
        let kept = after.kept_from(before);
        let mut of_kept = self.judge_with(self.stored, &kept);
        // A bracket is no statement, so one that this update drops is not blanked out.
        of_kept.retain(|finding| !finding.is_syntax_error() || after.is_balanced || !before.is_balanced);
        let mut hidden = Tally::default();
        // The stored text itself is the better witness: it still has what this update takes out.
        if let Some(repairs) = Repairs::of(text, config.options) {
            hidden = errors(&self.judge_with(self.stored, &repairs.mended));
            of_kept.retain(|finding| finding.is_syntax_error());
        } else if let Some(repairs) = Repairs::of(&kept, config.options) {
            hidden = errors(&self.judge_with(self.stored, &repairs.mended));
        }
        hidden.merge(errors(&of_kept));
        hidden
    }

    /// The new errors that the update has behind a syntax error. `shown` are its findings, and `old` the stored errors.
    pub(super) fn hidden_in_update(&self, shown: &Tally, old: &Tally) -> Vec<Finding> {
        let (config, delivery) = (self.updated.1.config(), &self.updated.1.delivery);
        let (Some((before, after)), Some(text), true) =
            (&self.outlines, config.text(), delivery.is_stopped())
        else {
            return Vec::new();
        };
        let added = after.added_to(before);
        // What is added to a block that was never closed brings that block along.
        let is_left_open = !before.is_balanced
            && hocon::parse(&added, config.options).is_err_and(|error| error.kind == ErrorKind::Unclosed);
        let mut hidden = self.judge_with(self.updated, &added);
        hidden.retain(|finding| finding.is_syntax_error() && !is_left_open);
        let is_syntax = !matches!(delivery.obstacle, Some(Obstacle::Rejection(_)));
        if let Some(repairs) = Repairs::of(text, config.options).filter(|_| is_syntax && hidden.is_empty()) {
            let way_back = repairs.way_back();
            hidden = self.judge_with(self.updated, &repairs.mended);
            hidden.iter_mut().for_each(|finding| finding.span = finding.span.map(&way_back));
        }
        let mut old = old.clone();
        hidden.retain(|finding| is_error(finding) && !shown.has(finding) && !old.take(finding));
        // A fix would be for the text that was judged, which is not the user's.
        hidden.into_iter().map(|finding| finding.with_fix(None)).collect()
    }
}
