//! The two ends of a block scalar. Its header must say what its lines cannot show: that the first is indented
//! further than the block, and how many line breaks follow the last.

use super::Splice;
use super::render::Manner;
use crate::manifest::lines;
use crate::manifest::yaml::Node;
use crate::report::Span;

/// The end of its last line, which may be a blank one.
pub(super) fn end(text: &str, node: &Node) -> usize {
    let blank_lines = tail(node.as_str().unwrap_or_default()).matches('\n').count();
    let ends = blank_line_ends(text, node.span.end());
    let has_final_break = node.as_str().is_some_and(|value| value.ends_with('\n'));
    ends.take(1 + blank_lines - usize::from(has_final_break)).last().unwrap_or(node.span.end())
}

/// The end of the line at this offset, and of each blank line that follows it.
fn blank_line_ends(text: &str, offset: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(lines::end(text, offset)), move |&end| {
        let start = lines::next(text, end);
        let end = lines::end(text, start);
        (start < text.len() && text[start..end].trim().is_empty()).then_some(end)
    })
}

/// The white space at the end of a string.
pub(super) fn tail(value: &str) -> &str {
    &value[value.trim_end().len()..]
}

/// Whether the block must keep blank lines at its end.
fn keeps_breaks(value: &str) -> bool {
    value.ends_with("\n\n")
}

/// The header for a new text. `depth` is how much further the block is indented than its key or dash; `None` if
/// the header would have to say that, and cannot.
pub(super) fn header(text: &str, node: &Node, new: &str, depth: usize) -> Option<Splice> {
    let (old, written) = (node.as_str()?, node.span.of(text).split(char::is_whitespace).next()?);
    let mut header = written.to_owned();
    if tail(old) != tail(new) {
        header.retain(|indicator| !"+-".contains(indicator));
        header.push_str(match new.ends_with('\n') {
            false => "-",
            true if keeps_breaks(new) => "+",
            true => "",
        });
    }
    let states_depth = header.contains(|indicator: char| indicator.is_ascii_digit());
    if new.trim_start_matches('\n').starts_with([' ', '\t']) && !states_depth {
        header.insert(1, char::from_digit(u32::try_from(depth).ok()?, 10)?);
    }
    Some(Splice { span: Span::new(node.span.start(), node.span.start() + written.len()), text: header })
}

/// Writes the new text's tail from `start`, which is where the last visible character of the old one ends.
pub(super) fn ending(
    text: &str,
    node: &Node,
    start: usize,
    new: &str,
    indent: usize,
    manner: &Manner,
) -> Splice {
    let tail = tail(new);
    let mut lines = tail.strip_suffix('\n').unwrap_or(tail).split('\n');
    let mut written = lines.next().unwrap_or_default().to_owned();
    written.extend(lines.map(|line| manner.line(if line.is_empty() { 0 } else { indent }) + line));
    if !keeps_breaks(new) {
        return Splice { span: Span::new(start, end(text, node)), text: written };
    }
    // Every blank line below would count.
    let end = blank_line_ends(text, node.span.end()).last().unwrap_or(start);
    Splice { span: Span::new(start, lines::next(text, end)), text: written + manner.newline }
}
