//! The text that a pass edits, and what stands round its nodes.

use super::comments::Comments;
use super::render::Manner;
use super::{Splice, block};
use crate::manifest::lines;
use crate::manifest::yaml::{self, Node};
use crate::report::Span;

pub(super) struct Page<'p> {
    pub text: &'p str,
    pub manner: Manner,
    pub comments: Comments<'p>,
}

impl<'p> Page<'p> {
    pub(super) fn new(text: &'p str, root: &Node) -> Self {
        Self { text, manner: Manner::of(text, root), comments: Comments::of(text, root) }
    }

    pub(super) fn column(&self, offset: usize) -> usize {
        lines::column(self.text, offset)
    }

    pub(super) fn begins_line(&self, offset: usize) -> bool {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }

    pub(super) fn next_token(&self, offset: usize) -> usize {
        yaml::next_token(self.text, offset)
    }

    /// An anchor, a comment or a line break may stand between a dash and its item.
    pub(super) fn dash_before(&self, item: usize) -> usize {
        let mut end = item;
        loop {
            let start = lines::start(self.text, end);
            let line = Span::new(start, end).of(self.text);
            let dashes = line.len() - line.trim_start_matches([' ', '-']).len();
            match line[..dashes].rfind('-') {
                Some(dash) => return start + dash,
                None if start == 0 => return item,
                None => end = start - 1,
            }
        }
    }

    /// The end of the last line of a node in a block.
    pub(super) fn last_line_end(&self, node: &Node) -> usize {
        let last = node.last_descendant();
        if last.is_block_scalar() {
            block::end(self.text, last)
        } else {
            lines::end(self.text, node.span.end())
        }
    }

    /// The end of the comments below a line that are deeper than `indent`, and so are about what is above them.
    /// A block scalar that was written before them would take them for its text.
    pub(super) fn past_deeper_comments(&self, line_end: usize, indent: usize) -> usize {
        let below = self.comments.within(Span::new(line_end, self.next_token(line_end)));
        let deeper = below.iter().take_while(|comment| self.column(comment.start()) > indent);
        deeper.last().map_or(line_end, |last| lines::end(self.text, last.end()))
    }

    /// Replaces a part of the text. Its comments stay, and `text` follows them at this indentation.
    pub(super) fn replace_after_comments(&self, span: Span, indent: usize, text: &str) -> Splice {
        let comments = self.comments.within(span);
        let needs_space = !comments.is_empty() && !self.text[..span.start()].ends_with(char::is_whitespace);
        let mut written = String::from(if needs_space { " " } else { "" });
        for comment in comments {
            written.extend([comment.of(self.text), &self.manner.line(indent)]);
        }
        Splice { span, text: written + text }
    }

    /// Comments on whole lines of their own, each with its line break.
    pub(super) fn comment_lines(&self, comments: &[Span], indent: usize) -> String {
        let line = |comment: &Span| " ".repeat(indent) + comment.of(self.text) + self.manner.newline;
        comments.iter().map(line).collect()
    }
}
