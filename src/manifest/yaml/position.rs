//! From an offset in a string to the place in the file where that part of it is written.
//!
//! The five scalar styles differ in what they do to white space, and agree on the rest: the n-th visible
//! character of the value is the n-th visible character or escape of the source.

use super::{Kind, Node, ScalarStyle};
use crate::manifest::lines;
use crate::report::Span;

pub(crate) struct ScalarMap {
    /// Where the content begins: after the opening quote, or at the end of a block's header line.
    content_start: usize,
    /// The offset in the value of each visible character, and its source.
    visible: Vec<(usize, Span)>,
}

impl ScalarMap {
    /// `None` for anything but a string.
    pub(crate) fn new(file: &str, node: &Node) -> Option<Self> {
        let Node { span, kind: Kind::Scalar(value, style) } = node.target() else { return None };
        let content = match style {
            ScalarStyle::Plain => *span,
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                Span::new(span.start() + 1, span.end() - 1)
            }
            ScalarStyle::Literal | ScalarStyle::Folded => {
                Span::new(lines::end(file, span.start()), span.end())
            }
        };
        let (mut rest, mut sources) = (content.of(file), Vec::new());
        while let Some((length, is_visible)) = unit(rest, *style) {
            let start = content.end() - rest.len();
            sources.extend(is_visible.then_some(Span::new(start, start + length)));
            rest = rest.get(length..).unwrap_or_default();
        }
        let offsets = value.as_str()?.char_indices().filter(|(_, character)| !character.is_whitespace());
        let visible = offsets.map(|(offset, _)| offset).zip(sources).collect();
        Some(Self { content_start: content.start(), visible })
    }

    /// The end of the last visible character before this offset in the value.
    pub(crate) fn after(&self, offset: usize) -> usize {
        let before = self.visible.partition_point(|&(start, _)| start < offset);
        before.checked_sub(1).map_or(self.content_start, |last| self.visible[last].1.end())
    }

    /// The source of a part of the value. A part that is only white space lies after what precedes it.
    pub(crate) fn source(&self, part: Span) -> Span {
        let end = self.after(part.end());
        let first = self.visible.get(self.visible.partition_point(|&(start, _)| start < part.start()));
        match first {
            Some(&(offset, source)) if offset < part.end() || offset == part.start() => {
                Span::new(source.start(), end.max(source.start()))
            }
            _ => Span::new(end, end),
        }
    }
}

/// The length of the character or escape with which `source` begins, and whether it stands for a visible one.
fn unit(source: &str, style: ScalarStyle) -> Option<(usize, bool)> {
    let first = source.chars().next()?;
    Some(match (style, first) {
        (ScalarStyle::SingleQuoted, '\'') => (2, true),
        (ScalarStyle::DoubleQuoted, '\\') => escape(source)?,
        _ => (first.len_utf8(), !first.is_whitespace()),
    })
}

fn escape(source: &str) -> Option<(usize, bool)> {
    let length = match source.chars().nth(1)? {
        'x' => 4,
        'u' => 6,
        'U' => 10,
        letter => return Some((2, !letter.is_whitespace() && !"tnvfrN_LP".contains(letter))),
    };
    match char::from_u32(u32::from_str_radix(source.get(2..length)?, 16).ok()?) {
        Some(character) => Some((length, !character.is_whitespace())),
        // Half of a surrogate pair, as JSON writes them.
        None => Some((2 * length, true)),
    }
}
