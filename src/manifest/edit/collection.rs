//! Adding and removing the members of a mapping or a sequence.

use std::ops::Range;

use super::Splice;
use super::page::Page;
use crate::manifest::lines;
use crate::manifest::yaml::{Entry, Layout, Node};
use crate::report::Span;

/// A mapping or sequence that is not empty.
pub(super) struct Collection<'c> {
    page: &'c Page<'c>,
    span: Span,
    layout: Layout,
    /// In a block, a member runs to the end of its last line.
    members: Vec<Span>,
}

impl<'c> Collection<'c> {
    pub(super) fn of_entries(page: &'c Page, span: Span, layout: Layout, entries: &[Entry]) -> Self {
        Self::new(page, span, layout, entries.iter().map(|entry| (entry.key_span.start(), &entry.value)))
    }

    pub(super) fn of_items(page: &'c Page, span: Span, layout: Layout, items: &[Node]) -> Self {
        let start = |item: &Node| match layout {
            Layout::Block => page.dash_before(item.span.start()),
            Layout::Flow => item.span.start(),
        };
        Self::new(page, span, layout, items.iter().map(|item| (start(item), item)))
    }

    fn new<'n>(
        page: &'c Page,
        span: Span,
        layout: Layout,
        members: impl Iterator<Item = (usize, &'n Node)>,
    ) -> Self {
        let mut collection = Self { page, span, layout, members: Vec::new() };
        for (start, value) in members {
            let member = match layout {
                Layout::Block => Span::new(start, page.last_line_end(value)),
                // With its anchor or tag.
                Layout::Flow => {
                    let previous = collection.members.last().map_or(span.start() + 1, |last| last.end());
                    Span::new(collection.token_after(previous).min(start), value.span.end())
                }
            };
            collection.members.push(member);
        }
        collection
    }

    fn first_start(&self) -> usize {
        self.members.first().unwrap_or(&self.span).start()
    }

    pub(super) fn indent(&self) -> usize {
        self.page.column(self.first_start())
    }

    /// Where the next member begins, or the closing bracket is.
    fn token_after(&self, member_end: usize) -> usize {
        let next = self.page.next_token(member_end);
        if self.page.text[next..].starts_with(',') { self.page.next_token(next + 1) } else { next }
    }

    /// Puts members before the one with this index, or after the last.
    pub(super) fn insert(&self, index: usize, written: &[String]) -> Vec<Splice> {
        let (page, line) = (self.page, self.page.manner.line(self.indent()));
        let separator = match self.layout {
            Layout::Block => line.clone(),
            Layout::Flow if page.begins_line(self.first_start()) => format!(",{line}"),
            Layout::Flow => ", ".to_owned(),
        };
        let joined = written.join(&separator);
        let Some(end) = index.checked_sub(1).map(|previous| self.members[previous].end()) else {
            return vec![Splice::insertion(self.first_start(), joined + &separator)];
        };
        if self.layout == Layout::Block {
            return vec![Splice::insertion(page.past_deeper_comments(end, self.indent()), line + &joined)];
        }
        // A comment stays on the line of the member that it is about.
        let line_end = lines::end(page.text, end);
        match page.comments.within(Span::new(end, line_end)).first() {
            Some(comment) => match page.text[end..comment.start()].trim() {
                "" => vec![Splice::insertion(end, ",".into()), Splice::insertion(line_end, line + &joined)],
                "," => vec![Splice::insertion(line_end, line + &joined + ",")],
                _ => vec![Splice::insertion(end, separator + &joined)],
            },
            None => vec![Splice::insertion(end, separator + &joined)],
        }
    }

    /// Removes neighbouring members, which must not be all. Their comments stay where they were.
    pub(super) fn remove(&self, indices: Range<usize>) -> Splice {
        let page = self.page;
        let removed = self.members[indices.start].to(self.members[indices.end - 1]);
        let is_last = indices.end == self.members.len();
        let next = match self.members.get(indices.end) {
            Some(next) => next.start(),
            None if self.layout == Layout::Block => removed.end(),
            None => self.span.end() - 1,
        };
        // JSON allows no comma after the last member. Where there are comments, this is not JSON.
        if let Some(previous) = self.members[..indices.start].last()
            && is_last
            && self.layout == Layout::Flow
            && page.comments.within(Span::new(previous.end(), next)).is_empty()
        {
            return Splice { span: Span::new(previous.end(), removed.end()), text: String::new() };
        }
        if page.begins_line(removed.start())
            && (self.layout == Layout::Block || self.ends_line(removed, next))
        {
            let indent = page.column(removed.start());
            let end = page.past_deeper_comments(lines::end(page.text, removed.end()), indent);
            let whole_lines =
                Span::new(lines::start(page.text, removed.start()), lines::next(page.text, end));
            let text = page.comment_lines(page.comments.within(whole_lines), indent);
            return Splice { span: whole_lines, text };
        }
        page.replace_after_comments(Span::new(removed.start(), next), page.column(next), "")
    }

    /// Whether the comma after a member, if it has one, is on its last line, and what follows is not.
    fn ends_line(&self, member: Span, next: usize) -> bool {
        let (line_end, comma) =
            (lines::end(self.page.text, member.end()), self.page.next_token(member.end()));
        next > line_end && (comma == next || comma < line_end)
    }
}
