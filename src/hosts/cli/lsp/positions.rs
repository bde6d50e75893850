//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Position, Range};

use crate::manifest::lines;
use crate::report::Span;

pub(super) struct Positions<'t> {
    text: &'t str,
    index: LineIndex,
}

impl<'t> Positions<'t> {
    pub(super) fn of(text: &'t str) -> Self {
        Self { text, index: LineIndex::new(text) }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub(super) fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(start) = self.index.line(line).map(|it| usize::from(it.start())) else {
            return self.text.len();
        };
        let length = lines::end(self.text, start) - start;
        let wide = WideLineCol { line, col: character.min(length as u32) };
        let column = self.index.to_utf8(WideEncoding::Utf16, wide).map_or(length, |it| it.col as usize);
        self.text.floor_char_boundary(start + column.min(length))
    }

    pub(super) fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span::new(start, self.offset(range.end).max(start))
    }

    pub(super) fn range(&self, span: Span) -> Range {
        let position = |offset| {
            let narrow = self.index.line_col(TextSize::new(self.text.floor_char_boundary(offset) as u32));
            let column = self.index.to_wide(WideEncoding::Utf16, narrow).map_or(narrow.col, |it| it.col);
            Position::new(narrow.line, column)
        };
        Range::new(position(span.start()), position(span.end()))
    }
}
