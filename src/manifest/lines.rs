//! The line around an offset.

/// The offset at which the line begins.
pub(crate) fn start(text: &str, offset: usize) -> usize {
    text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |newline| newline + 1)
}

/// The offset at which the line's break begins, or the text ends.
pub(crate) fn end(text: &str, offset: usize) -> usize {
    let rest = text.get(offset..).unwrap_or_default();
    let line = rest.split('\n').next().unwrap_or_default();
    offset.min(text.len()) + line.trim_end_matches('\r').len()
}

/// The offset at which the next line begins, or the text ends.
pub(crate) fn next(text: &str, offset: usize) -> usize {
    text.get(offset..).and_then(|rest| rest.find('\n')).map_or(text.len(), |newline| offset + newline + 1)
}

/// How far the offset is from the start of its line, which before a key or a dash is its indentation.
pub(crate) fn column(text: &str, offset: usize) -> usize {
    offset - start(text, offset)
}
