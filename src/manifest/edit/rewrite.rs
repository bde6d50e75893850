//! The edits that two values do not show: that a field has moved, and what is to be said in comments.

use serde_json::Value;

use super::annotated::Annotated;
use super::page::Page;
use super::replacement::replace;
use super::trail::{Member, Trail};
use super::{Splice, apply, reconcile};
use crate::manifest::lines;
use crate::manifest::yaml::{self, Kind, Layout, Node};
use crate::report::{Field, Span, Step};

pub(in crate::manifest) enum Rewrite {
    /// Gives an entry another key in the same place. With several keys, it moves down into new mappings.
    Move(&'static [&'static str]),
    /// Writes another entry in its place.
    Replace(&'static str, Annotated),
    /// Makes a comment of the member, which holds this value, below some comment lines.
    CommentOut(Value, Vec<String>),
    /// Lets the member be removed although an alias refers into it.
    Release,
    /// Puts comment lines above the member, or above the nearest one that is there in the end.
    Remark(Vec<String>),
}

/// Like [`reconcile`], which has the last word on what the document says. The rewrites decide only how it is written.
pub(in crate::manifest) fn rewrite(
    document: &str,
    rewrites: &[(Field, Rewrite)],
    wanted: &Value,
) -> Option<String> {
    let (last, first): (Vec<_>, Vec<_>) =
        rewrites.iter().partition(|(_, it)| matches!(it, Rewrite::Remark(_)));
    let make_all = |text: String, rewrites: Vec<&(Field, Rewrite)>| {
        rewrites.into_iter().try_fold(text, |text, (field, rewrite)| make(&text, field, rewrite))
    };
    let text = reconcile(&make_all(document.to_owned(), first)?, wanted)?;
    make_all(text, last).filter(|text| load(text).is_some_and(|root| root.to_json() == *wanted))
}

/// Makes comments of a whole document in block style, below some comment lines.
pub(in crate::manifest) fn comment_out_document(document: &str, reason: &[String]) -> Option<String> {
    let root = load(document)?;
    let page = Page::new(document, &root);
    let start = lines::start(document, root.span.start());
    let start = start + indentation(&document[start..]);
    let whole = Span::new(start, page.last_line_end(&root));
    apply(document, vec![commented(&page, whole, reason)]).filter(|_| !page.manner.is_json)
}

/// Whether a document can hold comments, which JSON cannot.
pub(in crate::manifest) fn takes_comments(root: &Node) -> bool {
    matches!(root.kind, Kind::Mapping(_, Layout::Block) | Kind::Sequence(_, Layout::Block))
}

fn load(text: &str) -> Option<Node> {
    yaml::load(text, Span::new(0, text.len())).ok()
}

fn make(text: &str, field: &Field, rewrite: &Rewrite) -> Option<String> {
    let edit = |text: &str, field: &Field, splices: &dyn Fn(&Page, &Node, &Trail) -> Vec<Splice>| {
        let root = load(text)?;
        let page = Page::new(text, &root);
        apply(text, splices(&page, &root, &Trail::to(field, &page, &root)))
    };
    let released = || edit(text, field, &release);
    match rewrite {
        Rewrite::Move(keys) => edit(text, field, &|page, _, trail| {
            trail.end().map(|member| moved(page, member, keys)).unwrap_or_default()
        }),
        Rewrite::Replace(key, value) => {
            let (parent, _) = field.split_last()?;
            // Unfolding loses the anchors inside.
            let text = edit(&released()?, parent, &|page, root, trail| {
                trail.end().filter(is_folded).map(|_| release(page, root, trail)).unwrap_or_default()
            })?;
            let text = edit(&text, parent, &|page, _, trail| {
                let unfolded = |it: Member| replace(page, it.node, it.key, &it.node.to_json());
                trail.end().filter(is_folded).map(unfolded).unwrap_or_default()
            })?;
            edit(&text, field, &|page, _, trail| replaced(page, trail, key, value))
        }
        Rewrite::CommentOut(value, reason) => edit(&released()?, field, &|page, _, trail| {
            if let Some(member) = trail.end().filter(|member| member.has_own_lines(page)) {
                return vec![commented(page, member.span(page), reason)];
            }
            let written = match field.split_last() {
                Some((_, Step::Key(key))) => page.manner.inline_entry(key, value),
                _ => format!("- {}", page.manner.inline(value)),
            };
            remark(page, trail, &[reason, &[format!("# {written}")][..]].concat())
        }),
        Rewrite::Release => released(),
        Rewrite::Remark(lines) => edit(text, field, &|page, _, trail| remark(page, trail, lines)),
    }
}

fn moved(page: &Page, member: Member, keys: &[&str]) -> Vec<Splice> {
    let Some(key) = member.key else { return Vec::new() };
    let (manner, levels) = (&page.manner, keys.len().saturating_sub(1));
    let mut written = String::new();
    for (level, name) in keys.iter().enumerate() {
        written += &match member.layout {
            _ if level == 0 => String::new(),
            Layout::Block => format!(":{}", manner.line(page.column(key.start()) + level * manner.step)),
            Layout::Flow => ": {".into(),
        };
        written += &manner.word(name);
    }
    let (mut splices, span) = (vec![Splice { span: key, text: written }], member.span(page));
    match member.layout {
        Layout::Flow => splices.push(Splice::insertion(span.end(), "}".repeat(levels))),
        Layout::Block => {
            let starts = span.of(page.text).match_indices('\n').map(|(at, _)| span.start() + at + 1);
            let filled = starts.filter(|&start| lines::end(page.text, start) > start);
            splices.extend(filled.map(|start| Splice::insertion(start, " ".repeat(levels * manner.step))));
        }
    }
    splices
}

/// Whether it is an entry of a block, and holds a mapping in brackets or an alias.
fn is_folded(member: &Member) -> bool {
    member.layout == Layout::Block
        && member.key.is_some()
        && matches!(member.node.kind, Kind::Mapping(_, Layout::Flow) | Kind::Alias(_))
}

fn replaced(page: &Page, trail: &Trail, key: &str, value: &Annotated) -> Vec<Splice> {
    let manner = &page.manner;
    let Some(member) = trail.end() else { return remark(page, trail, &value.all_comments()) };
    let span = member.span(page);
    let kept = page.comments.within(span);
    if !member.has_own_lines(page) {
        let kept = kept.iter().map(|comment| comment.of(page.text).to_owned());
        let mut splices = remark(page, trail, &kept.chain(value.all_comments()).collect::<Vec<_>>());
        splices.push(Splice { span, text: format!("{}: {}", manner.word(key), value.inline(manner)) });
        return splices;
    }
    let indent = page.column(span.start());
    // A block scalar at the new value's end would take the comments below it for its text.
    let end = page.past_deeper_comments(span.end(), indent);
    let below = page.comments.within(Span::new(span.end(), end));
    let mut text =
        page.comment_lines(kept, indent) + &value.lines(Some(key), indent, manner).join(manner.newline);
    text.extend(below.iter().map(|comment| manner.line(indent) + comment.of(page.text)));
    vec![Splice { span: Span::new(span.start() - indent, end), text }]
}

/// `span` begins a line, after its indentation.
fn commented(page: &Page, span: Span, reason: &[String]) -> Splice {
    let indent = page.column(span.start());
    let comment = |line: &str| format!("# {}", &line[indentation(line).min(indent)..]).trim_end().to_owned();
    let lines: Vec<String> = reason.iter().cloned().chain(span.of(page.text).lines().map(comment)).collect();
    Splice { span, text: lines.join(&page.manner.line(indent)) }
}

fn remark(page: &Page, trail: &Trail, comments: &[String]) -> Vec<Splice> {
    let above = |member: Member| {
        let start = lines::start(page.text, member.start);
        let indent = " ".repeat(indentation(&page.text[start..]));
        Splice::insertion(
            start,
            comments.iter().flat_map(|line| [&indent, line, page.manner.newline]).collect(),
        )
    };
    trail.last_in_block().map(above).into_iter().collect()
}

fn indentation(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// Writes out the aliases whose anchors are in a member.
fn release(page: &Page, root: &Node, trail: &Trail) -> Vec<Splice> {
    let Some(span) = trail.end().map(|member| member.span(page)) else { return Vec::new() };
    let is_inside = |node: &Node| (span.start()..=span.end()).contains(&node.span.start());
    let (mut splices, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        match &node.kind {
            Kind::Mapping(mapping, _) => pending.extend(mapping.entries.iter().map(|entry| &entry.value)),
            Kind::Sequence(items, _) => pending.extend(items),
            Kind::Alias(target) if is_inside(target) && !is_inside(node) => {
                splices.push(Splice { span: node.span, text: page.manner.inline(&target.to_json()) });
            }
            _ => {}
        }
    }
    splices
}
