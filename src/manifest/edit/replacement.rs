//! Writing a value in the place of another.

use serde_json::Value;

use super::Splice;
use super::page::Page;
use crate::manifest::lines;
use crate::manifest::yaml::{Kind, Node};
use crate::report::Span;

/// `key` is the node's key, if that is in a block mapping.
pub(super) fn replace(page: &Page, node: &Node, key: Option<Span>, wanted: &Value) -> Vec<Splice> {
    let Some(key) = key else { return vec![inline(page, node, wanted)] };
    let (text, indent) = (page.text, page.column(key.start()));
    let (beside, below) = page.manner.after_colon(wanted, indent);
    let colon = page.next_token(key.end());
    let key_line_end = lines::end(text, colon);
    let is_word = matches!(node.kind, Kind::Scalar(..)) && !node.is_block_scalar();
    if is_word && below.is_empty() {
        return vec![inline(page, node, wanted)];
    }

    let mut end = page.last_line_end(node);
    if !below.is_empty() {
        end = page.past_deeper_comments(end, indent);
    }
    let comments = page.comments.within(Span::new(colon, end));
    let (on_key_line, others) =
        comments.split_at(comments.partition_point(|comment| comment.start() < key_line_end));
    // An anchor stays, and so does the gap before a comment.
    let head_end = on_key_line.first().map_or(key_line_end, |comment| comment.start());
    let start = text[..head_end.min(node.span.start())].trim_end().len();
    let remark =
        on_key_line.first().map_or("", |comment| &text[text[..head_end].trim_end().len()..comment.end()]);

    let (mut written, mut splices) = (beside + remark, Vec::new());
    if wanted.is_string() && !below.is_empty() {
        // Below the header of a block scalar, a comment would be a part of its text.
        let line_start = lines::start(text, key.start());
        let line_indent = text[line_start..].bytes().take_while(|&byte| byte == b' ').count();
        splices.push(Splice::insertion(line_start, page.comment_lines(others, line_indent)));
    } else {
        written
            .extend(others.iter().map(|other| page.manner.line(indent + page.manner.step) + other.of(text)));
    }
    splices.push(Splice { span: Span::new(start, end), text: written + &below });
    splices
}

fn inline(page: &Page, node: &Node, wanted: &Value) -> Splice {
    let space = if node.span.range().is_empty() { " " } else { "" };
    let span = if node.last_descendant().is_block_scalar() {
        Span::new(node.span.start(), page.last_line_end(node))
    } else {
        node.span
    };
    let indent = page.column(span.start());
    page.replace_after_comments(span, indent, &format!("{space}{}", page.manner.inline(wanted)))
}
