//! Changes the lines of a string that differ, in whichever of YAML's five styles it is written.

use similar::{Algorithm, DiffTag};

use super::Splice;
use super::render::Manner;
use crate::manifest::lines;
use crate::manifest::yaml::{Kind, Node, ScalarMap, ScalarStyle};
use crate::report::Span;

/// `key_indent` is that of the string's key. `None` if its style cannot hold the new text.
pub(super) fn edit(
    text: &str,
    node: &Node,
    new: &str,
    key_indent: usize,
    manner: &Manner,
) -> Option<Vec<Splice>> {
    let Kind::Scalar(value, style) = &node.kind else { return None };
    let (old, map) = (value.as_str()?, ScalarMap::new(text, node)?);
    let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
    let indent = if is_block && !old.trim().is_empty() {
        let first = old.len() - old.trim_start().len();
        lines::column(text, map.source(Span::new(first, first)).start())
            .checked_sub(lines::column(old, first))?
    } else {
        key_indent + manner.step
    };
    if *style == ScalarStyle::Plain && (new.contains('\n') || new.is_empty()) {
        return None;
    }
    let writer = Writer { new, style: *style, indent, manner };
    let (old_ends, new_ends) = (line_ends(old), line_ends(new));
    let mut splices = Vec::new();
    for change in
        similar::capture_diff_slices(Algorithm::Myers, &pieces(old, &old_ends), &pieces(new, &new_ends))
    {
        let (tag, from, to) = change.as_tag_tuple();
        if tag != DiffTag::Equal {
            let span = Span::new(map.after(old_ends[from.start]), map.after(old_ends[from.end]));
            splices
                .push(Splice { span, text: writer.write(Span::new(new_ends[to.start], new_ends[to.end])) });
        }
    }
    let (old_tail, new_tail) = (&old[old.trim_end().len()..], &new[new.trim_end().len()..]);
    if old_tail != new_tail {
        splices.push(if is_block {
            chomping(text, node, new_tail)?
        } else {
            let span =
                Span::new(map.after(old.len()), node.span.end() - usize::from(*style != ScalarStyle::Plain));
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

fn pieces<'t>(text: &'t str, ends: &[usize]) -> Vec<&'t str> {
    ends.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

/// A block's header says whether its last line break counts.
fn chomping(text: &str, node: &Node, tail: &str) -> Option<Splice> {
    let header = node.span.of(text).split(char::is_whitespace).next()?;
    let indicator = match tail {
        "" => "-",
        "\n" => "",
        _ => return None,
    };
    let span = Span::new(node.span.start(), node.span.start() + header.len());
    Some(Splice { span, text: header.replace(['+', '-'], "") + indicator })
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
