//! Where the comments of a document are. The parser drops them, so they are looked for between its scalars.

use crate::manifest::lines;
use crate::manifest::yaml::{Kind, Node};
use crate::report::Span;

/// Each from its `#` to its last visible character, in the order of the text.
pub(super) struct Comments<'t> {
    text: &'t str,
    spans: Vec<Span>,
}

impl<'t> Comments<'t> {
    pub(super) fn of(text: &'t str, root: &Node) -> Self {
        let mut comments = Self { text, spans: Vec::new() };
        let mut searched = 0;
        each_scalar(text, root, &mut |scalar| {
            comments.search(Span::new(searched, scalar.start()));
            searched = scalar.end();
        });
        comments.search(Span::new(searched, text.len()));
        comments
    }

    fn search(&mut self, gap: Span) {
        for (index, _) in gap.of(self.text).match_indices('#') {
            let start = gap.start() + index;
            let is_in_comment = self.spans.last().is_some_and(|last| start < last.end());
            if !is_in_comment && self.text[..start].chars().next_back().is_none_or(char::is_whitespace) {
                let line = &self.text[start..lines::end(self.text, start)];
                self.spans.push(Span::new(start, start + line.trim_end().len()));
            }
        }
    }

    /// Those that begin in this part of the text.
    pub(super) fn within(&self, part: Span) -> &[Span] {
        let from = &self.spans[self.spans.partition_point(|comment| comment.start() < part.start())..];
        &from[..from.partition_point(|comment| comment.start() < part.end())]
    }

    /// What they say, wherever they stand.
    pub(super) fn sorted(&self) -> Vec<String> {
        let mut texts: Vec<String> = self.spans.iter().map(|comment| comment.of(self.text).into()).collect();
        texts.sort_unstable();
        texts
    }
}

/// The parts of the text in which a `#` is only a character.
fn each_scalar(text: &str, node: &Node, visit: &mut impl FnMut(Span)) {
    match &node.kind {
        Kind::Mapping(mapping, _) => {
            for entry in &mapping.entries {
                visit(entry.key_span);
                each_scalar(text, &entry.value, visit);
            }
        }
        Kind::Sequence(items, _) => items.iter().for_each(|item| each_scalar(text, item, visit)),
        _ if node.is_block_scalar() => {
            let header_end = lines::end(text, node.span.start());
            visit(Span::new(header_end, node.span.end().max(header_end)));
        }
        _ if node.span.range().is_empty() => {}
        Kind::Scalar(..) | Kind::Alias(_) => visit(node.span),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::yaml;

    #[test]
    fn a_hash_in_a_scalar_or_an_anchor_begins_no_comment() {
        let text = "# 1\n'a #': &b#c d#e # 2 # too\nf: | # 3\n  # no\n # 4\ng: [\"# no\", # 5\n ]\nh: # 6";
        let root = yaml::load(text, Span::new(0, text.len())).unwrap();
        assert_eq!(Comments::of(text, &root).sorted(), ["# 1", "# 2 # too", "# 3", "# 4", "# 5", "# 6"]);
    }
}
