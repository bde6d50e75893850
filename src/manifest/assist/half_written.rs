//! Reading the YAML document at a cursor, although it may not parse as it stands.

use crate::hocon::Cursor;
use crate::manifest::source::Document;
use crate::manifest::{Source, lines, yaml};
use crate::report::Span;

/// What the word at the cursor may still lack.
const ENDINGS: [&str; 6] = ["", ": ", "\"", "'", "}", "]"];
/// Each try reads the document again.
const MOST_LINES_LEFT_OUT: usize = 4;

/// The document, with [`Cursor::MARK`] at the offset. `word_end` is where the word that holds the offset ends.
pub(super) fn read(text: &str, offset: usize, word_end: usize) -> Option<Document> {
    let mut marked = text.to_owned();
    marked.insert(offset, Cursor::MARK);
    let span = yaml::documents(&marked).into_iter().find(|span| span.range().contains(&offset))?;
    let end = word_end + Cursor::MARK.len_utf8();
    let (mut before, mut after) = (
        Span::new(span.start(), end).of(&marked).to_owned(),
        Span::new(end, span.end()).of(&marked).to_owned(),
    );
    for _ in 0..=MOST_LINES_LEFT_OUT {
        // The error that is met last is least likely to be due to the word itself.
        let mut furthest = 0;
        for ending in ENDINGS {
            match parse(&[&before, ending, &after].concat()) {
                Ok(document) => return Some(document),
                Err(at) if at > before.len() => furthest = furthest.max(at.saturating_sub(ending.len())),
                Err(at) => furthest = furthest.max(at),
            }
        }
        let own_line = lines::start(&before, before.len());
        match furthest.checked_sub(before.len()) {
            Some(at) if after.get(..at).is_some_and(|between| between.contains('\n')) => {
                leave_out(&mut after, at)
            }
            _ if furthest < own_line => leave_out(&mut before, furthest),
            // The rest of its own line, or else all that follows, is in the way.
            _ if lines::end(&after, 0) > 0 => after.replace_range(..lines::end(&after, 0), ""),
            _ => after.clear(),
        }
    }
    ENDINGS.iter().find_map(|ending| parse(&[&before, *ending].concat()).ok())
}

/// The error is an offset.
fn parse(text: &str) -> Result<Document, usize> {
    Source::new(text)
        .read(Span::new(0, text.len()))
        .map_err(|problem| problem.span.unwrap_or_default().start())
}

/// Removes the line at fault. A parser notices a word without its colon only on the line after that.
fn leave_out(text: &mut String, offset: usize) {
    let start = lines::start(text, offset);
    let earlier = lines::start(text, start.saturating_sub(1));
    let is_lone_word =
        |line: &str| !line.trim().is_empty() && !line.contains([':', '#', '=']) && !line.contains("- ");
    let start = if earlier > 0 && is_lone_word(&text[earlier..start]) { earlier } else { start };
    text.replace_range(start..lines::next(text, start), "");
}
