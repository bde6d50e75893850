//! Adding and removing the members of a mapping or a sequence.

use super::Splice;
use super::render::Manner;
use crate::manifest::lines;
use crate::manifest::yaml::Layout;
use crate::report::Span;

/// An anchor, a comment or a line break may stand between a dash and its item.
pub(super) fn dash_before(text: &str, item: usize) -> usize {
    let mut end = item;
    loop {
        let start = lines::start(text, end);
        let line = Span::new(start, end).of(text);
        let dashes = line.len() - line.trim_start_matches([' ', '-']).len();
        match line[..dashes].rfind('-') {
            Some(dash) => return start + dash,
            None if start == 0 => return item,
            None => end = start - 1,
        }
    }
}

/// A mapping or sequence that is not empty, and where each of its members is written.
pub(super) struct Collection<'c> {
    pub text: &'c str,
    pub manner: &'c Manner,
    pub span: Span,
    pub members: &'c [Span],
    pub layout: Layout,
}

impl Collection<'_> {
    pub(super) fn indent(&self) -> usize {
        lines::column(self.text, self.members.first().unwrap_or(&self.span).start())
    }

    /// Puts members before the one with this index, or after the last.
    pub(super) fn insert(&self, index: usize, written: &[String]) -> Splice {
        let first = self.members.first().unwrap_or(&self.span);
        let separator = match self.layout {
            Layout::Block => self.manner.line(self.indent()),
            Layout::Flow if lines::start(self.text, first.start()) > self.span.start() => {
                format!(",{}", self.manner.line(self.indent()))
            }
            Layout::Flow => ", ".to_owned(),
        };
        let joined = written.join(&separator);
        match index.checked_sub(1).map(|previous| self.members[previous].end()) {
            None => Splice::insertion(first.start(), joined + &separator),
            Some(end) if self.layout == Layout::Flow => Splice::insertion(end, separator + &joined),
            Some(end) => Splice::insertion(lines::end(self.text, end), separator + &joined),
        }
    }

    pub(super) fn remove(&self, index: usize) -> Splice {
        let member = self.members[index];
        let line_start = lines::start(self.text, member.start());
        let begins_line = Span::new(line_start, member.start()).of(self.text).trim().is_empty();
        let (previous, next) =
            (index.checked_sub(1).map(|previous| self.members[previous]), self.members.get(index + 1));
        let span = match (previous, next) {
            _ if self.layout == Layout::Block && begins_line => {
                let rest = self.text.get(member.end()..).unwrap_or_default();
                Span::new(
                    line_start,
                    member.end() + rest.find('\n').map_or(rest.len(), |newline| newline + 1),
                )
            }
            (_, Some(next)) => Span::new(member.start(), next.start()),
            (Some(previous), None) => Span::new(previous.end(), member.end()),
            (None, None) => member,
        };
        Splice { span, text: String::new() }
    }
}
