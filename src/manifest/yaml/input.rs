//! The text that the parser is given, and the way back from its positions to the file's.
//!
//! The parser holds to YAML 1.2, which wants the further lines of a quoted string or a bracketed list
//! indented. kubectl does not. Indentation means nothing there, so such lines are given some. The parser
//! also refuses JSON's surrogate pairs, so each is handed over as the character that it stands for.

use std::borrow::Cow;
use std::collections::BTreeSet;

use saphyr_parser::Marker;

use crate::report::Span;

/// Deeper than any manifest nests.
const PADDING: usize = 128;

pub(super) struct Input<'t> {
    pub text: Cow<'t, str>,
    document: Span,
    /// The offset in the file of each character of `text`; empty where they are simply its bytes.
    offsets: Vec<usize>,
}

impl<'t> Input<'t> {
    /// `padded_lines` holds the offsets in the file at which lines to indent begin.
    pub(super) fn new(file: &'t str, document: Span, padded_lines: &BTreeSet<usize>) -> Self {
        let original = document.of(file);
        let has_escapes = original.trim_start().starts_with('{') && original.contains("\\u");
        if padded_lines.is_empty() && original.is_ascii() && !has_escapes {
            return Self { text: original.into(), document, offsets: Vec::new() };
        }
        let (mut text, mut offsets) = (String::new(), Vec::new());
        let (mut rest, mut is_escaped) = (original, false);
        while let Some(first) = rest.chars().next() {
            let offset = document.end() - rest.len();
            let pair = if has_escapes && first == '\\' && !is_escaped { surrogate_pair(rest) } else { None };
            let (character, length) = pair.unwrap_or((first, first.len_utf8()));
            rest = &rest[length..];
            is_escaped = character == '\\' && !is_escaped;
            if padded_lines.contains(&offset) {
                text.extend([' '; PADDING]);
                offsets.extend([offset; PADDING]);
            }
            text.push(character);
            offsets.push(offset);
        }
        Self { text: text.into(), document, offsets }
    }

    pub(super) fn offset(&self, marker: Marker) -> usize {
        if self.offsets.is_empty() {
            (self.document.start() + marker.index()).min(self.document.end())
        } else {
            self.offsets.get(marker.index()).copied().unwrap_or(self.document.end())
        }
    }
}

/// The character, and the length of the two escapes with which `text` begins.
fn surrogate_pair(text: &str) -> Option<(char, usize)> {
    let escapes = text.get(..r"\uD83D\uDE00".len())?;
    let character: char = serde_json::from_str(&format!("\"{escapes}\"")).ok()?;
    Some((character, escapes.len()))
}

/// The first offset from this one on that is in neither white space nor a comment.
pub(crate) fn next_token(text: &str, offset: usize) -> usize {
    let mut rest = text.get(offset..).unwrap_or_default().trim_ascii_start();
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|next| next != '\n').trim_ascii_start();
    }
    text.len() - rest.len()
}

/// The offset just after the quote that closes the one at `start`.
pub(super) fn end_of_quoted(text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let (quote, mut at) = (*bytes.get(start)?, start + 1);
    loop {
        match (quote, *bytes.get(at)?) {
            (b'"', b'\\') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (_, byte) if byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}
