//! Puts the comments of a HOCON text beside the settings that they are about, in a tree that is written as YAML.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::config_text::ConfigText;
use crate::hocon::{Node, Origin, Value};
use crate::manifest::edit::{Annotated, Annotations, Shape, needs_escape};
use crate::report::Span;

/// Lines that go with the setting beside or below them.
pub(super) struct Passage {
    /// Empty for a blank line.
    pub span: Span,
    pub lines: Vec<String>,
    /// It is a statement that became a comment.
    pub is_omission: bool,
}

/// One line of YAML, which allows fewer characters.
pub(super) fn comment(written: &str) -> String {
    let marked = written.strip_prefix("//").map_or_else(|| written.to_owned(), |rest| format!("#{rest}"));
    marked.replace(|it| it != '\t' && needs_escape(it), " ").trim_end().to_owned()
}

/// The passages come in the order of the text.
pub(super) fn annotate(
    config: &ConfigText,
    root: &Node,
    passages: impl Iterator<Item = Passage>,
) -> Annotated {
    let mut attached = attach(config, root, passages);
    Annotated { comments: attached.remove(&None).unwrap_or_default(), shape: shape(root, &mut attached) }
}

/// The annotations of each node, by where its key begins. Those of the root are under `None`.
type Attached = BTreeMap<Option<usize>, Annotations>;

fn attach(config: &ConfigText, root: &Node, passages: impl Iterator<Item = Passage>) -> Attached {
    let (mut starts, mut blocks, mut pending) = (Vec::new(), BTreeMap::new(), vec![root]);
    while let Some(parent) = pending.pop() {
        for (_, node) in parent.children() {
            if let Origin::Text { key, value } = node.origin {
                starts.push(key.start());
                // All parts of a dotted key end at one bracket, which is the innermost's.
                blocks
                    .entry(value.end())
                    .and_modify(|it: &mut usize| *it = key.start().max(*it))
                    .or_insert(key.start());
            }
            pending.push(node);
        }
    }
    starts.sort_unstable();
    let mut attached = Attached::new();
    for Passage { span, mut lines, is_omission } in passages {
        let following = starts.partition_point(|&start| start < span.start());
        let previous = following.checked_sub(1).map(|at| starts[at]);
        let on_its_line =
            previous.filter(|&start| !Span::new(start, span.start()).of(&config.text).contains('\n'));
        let block = config.read.closing_after(span.end()).and_then(|end| blocks.get(&end).copied());
        let next = starts[following..].iter().find(|&&start| start >= span.end()).copied();
        match (on_its_line, block, next) {
            (_, Some(_), _) | (_, _, None) if span.range().is_empty() => {}
            (Some(start), ..)
                if !is_omission && attached.get(&Some(start)).is_none_or(|it| it.beside.is_none()) =>
            {
                attached.entry(Some(start)).or_default().beside = lines.pop();
            }
            (_, None, Some(_)) => {
                let above = &mut attached.entry(next).or_default().above;
                if !(span.range().is_empty() && above.last().is_some_and(String::is_empty)) {
                    above.append(&mut lines);
                }
            }
            _ => attached.entry(block).or_default().below.append(&mut lines),
        }
    }
    attached
}

fn shape(node: &Node, attached: &mut Attached) -> Shape {
    let mut member = |node: &Node| {
        let comments = node.key_span().and_then(|key| attached.remove(&Some(key.start())));
        Annotated { comments: comments.unwrap_or_default(), shape: shape(node, attached) }
    };
    Shape::Scalar(match &node.value {
        Value::Array(elements) => return Shape::List(elements.iter().map(member).collect()),
        Value::Object(object) => {
            return Shape::Map(object.iter().map(|(key, it)| (key.into(), member(it))).collect());
        }
        Value::Null | Value::Unknown => Json::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Integer(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::BigInteger(digits) => (**digits).into(),
        Value::String(text) => text.as_str().into(),
    })
}
