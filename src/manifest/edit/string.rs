//! Changes the lines of a string that differ, in whichever of YAML's five styles it is written.

use similar::{Algorithm, DiffTag};

use super::page::Page;
use super::render::Manner;
use super::{Splice, block};
use crate::manifest::lines;
use crate::manifest::yaml::{Kind, Node, ScalarMap, ScalarStyle};
use crate::report::Span;

/// `key` is the string's key, if that is in a block mapping. `None` if its style cannot hold the new text.
pub(super) fn edit(page: &Page, node: &Node, key: Option<Span>, new: &str) -> Option<Vec<Splice>> {
    let Kind::Scalar(value, style) = &node.kind else { return None };
    let (text, manner, is_block) = (page.text, &page.manner, node.is_block_scalar());
    let (old, map) = (value.as_str()?, ScalarMap::new(text, node)?);
    if *style == ScalarStyle::Plain && (new.contains('\n') || new.is_empty())
        || is_block && new.trim().is_empty()
    {
        return None;
    }
    let outer_indent = page.column(match key {
        Some(key) => key.start(),
        None if is_block => page.dash_before(node.span.start()),
        None => node.span.start(),
    });
    let indent = if is_block && !old.trim().is_empty() {
        let first = old.len() - old.trim_start().len();
        page.column(map.source(Span::new(first, first)).start()).checked_sub(lines::column(old, first))?
    } else {
        outer_indent + manner.step
    };
    let mut splices = Vec::new();
    if is_block {
        splices.push(block::header(text, node, new, indent.checked_sub(outer_indent)?)?);
    }
    let writer = Writer { new, style: *style, indent, manner };
    let (old_ends, new_ends) = (line_ends(old), line_ends(new));
    let (mut from, mut to) = (0..0, 0..0);
    for change in
        similar::capture_diff_slices(Algorithm::Myers, &pieces(old, &old_ends), &pieces(new, &new_ends))
    {
        (from, to) =
            (from.end..from.end + change.old_range().len(), to.end..to.end + change.new_range().len());
        if change.tag() != DiffTag::Equal {
            let span = Span::new(map.after(old_ends[from.start]), map.after(old_ends[from.end]));
            splices
                .push(Splice { span, text: writer.write(Span::new(new_ends[to.start], new_ends[to.end])) });
        }
    }
    if block::tail(old) != block::tail(new) {
        let start = map.after(old.len());
        splices.push(if is_block {
            block::ending(text, node, start, new, indent, manner)
        } else {
            let span = Span::new(start, node.span.end() - usize::from(*style != ScalarStyle::Plain));
            Splice { span, text: writer.write(Span::new(new.trim_end().len(), new.len())) }
        });
    }
    Some(splices)
}

/// Zero, and the offset after the last visible character of each line. Only there is the place in the source
/// the same for every style.
fn line_ends(text: &str) -> Vec<usize> {
    let (mut ends, mut start) = (vec![0], 0);
    for line in text.split_inclusive('\n') {
        ends.extend(Some(line.trim_end().len()).filter(|&length| length > 0).map(|length| start + length));
        start += line.len();
    }
    ends
}

/// Each line with the white space before it. How that is spelt depends on how the line above begins, if there is one.
fn pieces<'t>(text: &'t str, ends: &[usize]) -> Vec<(Option<bool>, &'t str)> {
    let is_indented = |end: usize| text[lines::start(text, end)..].starts_with(char::is_whitespace);
    ends.windows(2)
        .map(|pair| ((pair[0] > 0).then(|| is_indented(pair[0])), &text[pair[0]..pair[1]]))
        .collect()
}

struct Writer<'w> {
    new: &'w str,
    style: ScalarStyle,
    indent: usize,
    manner: &'w Manner,
}

impl Writer<'_> {
    /// A part of the new string, as its style spells it.
    fn write(&self, part: Span) -> String {
        let content = part.of(self.new);
        if self.style == ScalarStyle::DoubleQuoted {
            let quoted = serde_json::Value::from(content).to_string();
            return quoted[1..quoted.len() - 1].to_owned();
        }
        let is_block = matches!(self.style, ScalarStyle::Literal | ScalarStyle::Folded);
        let mut written = String::new();
        let mut offset = part.start();
        for (index, line) in content.split('\n').enumerate() {
            if index > 0 || is_block && offset == 0 && !content.is_empty() {
                if index > 0 && self.is_folded(offset - 1) {
                    written.push_str(self.manner.newline);
                }
                let is_blank = line.is_empty() && offset < part.end();
                written.push_str(&self.manner.line(if is_blank { 0 } else { self.indent }));
            }
            written.push_str(&if self.style == ScalarStyle::SingleQuoted {
                line.replace('\'', "''")
            } else {
                line.into()
            });
            offset += line.len() + 1;
        }
        written
    }

    /// Whether the line break at this offset would be read as a space, and so needs an empty line with it.
    fn is_folded(&self, newline: usize) -> bool {
        let (before, after) = self.new.split_at(newline);
        let is_flush = |line: &str| line.starts_with(|first: char| !first.is_whitespace());
        match self.style {
            ScalarStyle::Literal => false,
            ScalarStyle::Folded => {
                is_flush(&before[lines::start(before, newline)..]) && is_flush(after.trim_start_matches('\n'))
            }
            _ => !before.ends_with('\n'),
        }
    }
}
