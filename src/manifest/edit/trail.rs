//! The way from the root of a document to one of its members, as it is written.

use super::page::Page;
use crate::manifest::yaml::{Kind, Layout, Node};
use crate::report::{Field, Span, Step};

/// An entry or an item.
#[derive(Clone, Copy)]
pub(super) struct Member<'n> {
    pub node: &'n Node,
    pub key: Option<Span>,
    /// That of the collection around it.
    pub layout: Layout,
    /// Where its key or its dash is.
    pub start: usize,
}

/// It ends early at an alias, at a merged entry and at what is not there.
pub(super) struct Trail<'n> {
    members: Vec<Member<'n>>,
    length: usize,
}

impl<'n> Trail<'n> {
    pub(super) fn to(field: &Field, page: &Page, root: &'n Node) -> Self {
        let (steps, mut members) = (field.steps(), Vec::<Member>::new());
        for step in &steps {
            let Some(member) = member(page, members.last().map_or(root, |last| last.node), step) else {
                break;
            };
            members.push(member);
        }
        Self { members, length: steps.len() }
    }

    /// The member itself, if it is written in its own place.
    pub(super) fn end(&self) -> Option<Member<'n>> {
        self.members.last().copied().filter(|_| self.members.len() == self.length)
    }

    /// The nearest member above whose line a comment can stand.
    pub(super) fn last_in_block(&self) -> Option<Member<'n>> {
        self.members.iter().rfind(|member| member.layout == Layout::Block).copied()
    }
}

fn member<'n>(page: &Page, parent: &'n Node, step: &Step) -> Option<Member<'n>> {
    match (&parent.kind, step) {
        (Kind::Mapping(mapping, layout), Step::Key(key)) => mapping.own(key).map(|entry| Member {
            node: &entry.value,
            key: Some(entry.key_span),
            layout: *layout,
            start: entry.key_span.start(),
        }),
        (Kind::Sequence(items, layout), Step::Item { index, .. }) => items.get(*index).map(|node| {
            let start = node.span.start();
            let start = if *layout == Layout::Block { page.dash_before(start) } else { start };
            Member { node, key: None, layout: *layout, start }
        }),
        _ => None,
    }
}

impl Member<'_> {
    /// In a block, it runs to the end of its last line.
    pub(super) fn span(&self, page: &Page) -> Span {
        match self.layout {
            Layout::Block => Span::new(self.start, page.last_line_end(self.node)),
            Layout::Flow => Span::new(self.start, self.node.span.end()),
        }
    }

    pub(super) fn has_own_lines(&self, page: &Page) -> bool {
        self.layout == Layout::Block && page.begins_line(self.start)
    }
}
