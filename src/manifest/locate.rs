//! From a field, and a span in the config text, to a place in the file.

use super::Source;
use super::yaml::{Kind, Node, ScalarMap, ScalarStyle};
use crate::report::{Field, Finding, Span, Step};

pub(super) struct Locator<'l> {
    source: &'l Source<'l>,
    resource: &'l Node,
    /// The string that was last pointed into, by its span. All such findings are in the config.
    string: Option<(Span, ScalarMap)>,
}

/// As far down a path as the file goes.
struct Reached<'l> {
    node: &'l Node,
    /// Its key, or for an item the item's own beginning.
    label: Span,
}

impl<'l> Locator<'l> {
    pub(super) fn new(source: &'l Source<'l>, resource: &'l Node) -> Self {
        Self { source, resource, string: None }
    }

    /// Makes the finding's span, line and column those in the file.
    pub(super) fn place(&mut self, finding: &mut Finding) {
        self.place_at(finding, &finding.field.clone());
    }

    /// The same for a finding whose field leads into this object from another.
    pub(super) fn place_at(&mut self, finding: &mut Finding, field: &Field) {
        let span = self.span(field, finding.span, finding.unnamed_key.as_deref().or(finding.key.as_deref()));
        let (line, column) = self.source.position(span.start());
        (finding.span, finding.line, finding.column) = (Some(span), Some(line), Some(column));
    }

    /// `inside` is a span in the field's text. `key` is a path in it, for config that is written as YAML.
    pub(super) fn span(&mut self, field: &Field, inside: Option<Span>, key: Option<&str>) -> Span {
        let kind = self.resource.entry("kind").map_or(self.resource.span, |kind| kind.key_span);
        let mut reached = Reached { node: self.resource, label: kind };
        let steps = field.steps();
        let inner = steps.rsplit(|step| matches!(step, Step::Into(_))).next().unwrap_or_default();
        for step in inner {
            let next = match step {
                Step::Key(key) => reached.key(key),
                Step::Item { index, .. } => reached.item(*index),
                Step::Into(_) => None,
            };
            let Some(next) = next else { return reached.label };
            reached = next;
        }
        match inside.and_then(|inside| self.in_string(reached.node, inside)) {
            Some(span) => span,
            None => reached.descend(key.unwrap_or_default()).span(),
        }
    }

    fn in_string(&mut self, string: &Node, inside: Span) -> Option<Span> {
        if self.string.as_ref().is_none_or(|(span, _)| *span != string.span) {
            self.string = Some((string.span, ScalarMap::new(self.source.text, string)?));
        }
        self.string.as_ref().map(|(_, map)| map.source(inside))
    }
}

impl<'l> Reached<'l> {
    fn key(&self, key: &str) -> Option<Self> {
        self.node.entry(key).map(|entry| Self { node: &entry.value, label: entry.key_span })
    }

    fn item(&self, index: usize) -> Option<Self> {
        let item = self.node.items()?.get(index)?;
        let first = if let Kind::Mapping(mapping, _) = &item.kind { mapping.entries.first() } else { None };
        Some(Self {
            node: item,
            label: first.map_or(item.span, |first| Self { node: &first.value, label: first.key_span }.span()),
        })
    }

    /// Follows a config path such as `authentication.1.backend` as far as it is written.
    fn descend(self, path: &str) -> Self {
        if let Some(whole) = self.key(path) {
            return whole;
        }
        let Some(segment) = path.split('.').next().filter(|segment| !segment.is_empty()) else { return self };
        let numbered = || self.item(segment.parse::<usize>().ok()?.checked_sub(1)?);
        match self.key(segment.trim_matches('"')).or_else(numbered) {
            Some(next) => next.descend(path.get(segment.len() + 1..).unwrap_or_default()),
            None => self,
        }
    }

    /// The key, and with it a short value.
    fn span(&self) -> Span {
        match self.node.kind {
            Kind::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded)
            | Kind::Mapping(..)
            | Kind::Sequence(..) => self.label,
            Kind::Scalar(..) | Kind::Alias(_) => self.label.to(self.node.span),
        }
    }
}
