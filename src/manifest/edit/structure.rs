//! One pass over a document: the entries and items to add, remove or replace.

use serde_json::{Map, Value};

use super::render::Manner;
use super::{Splice, Strings, string};
use crate::manifest::lines;
use crate::manifest::yaml::{Entry, Kind, Layout, Mapping, Node};
use crate::report::Span;

pub(super) fn pass(
    text: &str,
    root: &Node,
    current: &Value,
    wanted: &Value,
    strings: Strings,
) -> Vec<Splice> {
    let mut pass =
        Pass { text, manner: Manner::of(text, root), strings, splices: Vec::new(), last_resort: Vec::new() };
    pass.node(root, None, current, wanted);
    if pass.splices.is_empty() { pass.last_resort } else { pass.splices }
}

struct Pass<'p> {
    text: &'p str,
    manner: Manner,
    strings: Strings,
    splices: Vec<Splice>,
    /// Edits that write out an alias or a merge. They wait, since editing the anchor may make them needless.
    last_resort: Vec<Splice>,
}

fn insertion(offset: usize, text: String) -> Splice {
    Splice { span: Span::new(offset, offset), text }
}

impl Pass<'_> {
    /// `key` is the node's key, if that is in a block mapping.
    fn node(&mut self, node: &Node, key: Option<Span>, current: &Value, wanted: &Value) {
        match (&node.kind, current, wanted) {
            _ if current == wanted => {}
            (Kind::Alias(_), ..) => self.last_resort.extend(self.replacement(node, key, wanted)),
            (Kind::Mapping(mapping, layout), Value::Object(current), Value::Object(fields))
                if !current.is_empty() && !fields.is_empty() =>
            {
                if current.keys().any(|name| !fields.contains_key(name) && mapping.own(name).is_none()) {
                    self.last_resort.extend(self.replacement(node, key, wanted));
                }
                self.mapping(node, mapping, *layout, current, fields);
            }
            (Kind::Sequence(items, layout), Value::Array(current), Value::Array(wanted))
                if !current.is_empty() && !wanted.is_empty() =>
            {
                self.sequence(node, items, *layout, current, wanted);
            }
            _ => {
                let indent = lines::column(self.text, key.unwrap_or(node.span).start());
                let new_text = wanted.as_str().filter(|_| self.strings == Strings::InPlace);
                let in_place =
                    new_text.and_then(|new| string::edit(self.text, node, new, indent, &self.manner));
                self.splices.extend(in_place.unwrap_or_else(|| self.replacement(node, key, wanted)));
            }
        }
    }

    fn replacement(&self, node: &Node, key: Option<Span>, wanted: &Value) -> Vec<Splice> {
        let Some(key) = key else {
            let space = if node.span.range().is_empty() { " " } else { "" };
            return vec![Splice { span: node.span, text: format!("{space}{}", self.manner.inline(wanted)) }];
        };
        let between = Span::new(key.end(), node.span.start()).of(self.text);
        let kept = if between.contains('\n') {
            between.find(':').map_or(0, |colon| colon + 1)
        } else {
            between.trim_end().len()
        };
        let (beside, below) = self.manner.after_colon(wanted, lines::column(self.text, key.start()));
        vec![
            Splice { span: Span::new(key.end() + kept, node.span.end()), text: beside },
            insertion(lines::end(self.text, node.span.end()), below),
        ]
    }

    fn mapping(
        &mut self,
        node: &Node,
        mapping: &Mapping,
        layout: Layout,
        current: &Map<String, Value>,
        wanted: &Map<String, Value>,
    ) {
        let members: Vec<Span> =
            mapping.entries.iter().map(|entry| entry.key_span.to(entry.value.span)).collect();
        let collection =
            Collection { text: self.text, manner: &self.manner, span: node.span, members: &members, layout };
        let written = |(key, value): (&String, &Value)| match layout {
            Layout::Block => self.manner.entry(key, value, collection.indent()),
            Layout::Flow => self.manner.inline_entry(key, value),
        };
        let added: Vec<String> =
            wanted.iter().filter(|(key, _)| !current.contains_key(*key)).map(written).collect();
        if !added.is_empty() {
            return self.splices.push(collection.insert(members.len(), &added));
        }
        let is_unwanted = |entry: &Entry| !entry.is_merge() && !wanted.contains_key(&entry.key);
        if let Some(index) = mapping.entries.iter().rposition(is_unwanted) {
            return self.splices.push(collection.remove(index));
        }
        let is_overridden =
            |(key, value): &(&String, &Value)| mapping.own(key).is_none() && current.get(*key) != Some(value);
        let overrides: Vec<String> = wanted.iter().filter(is_overridden).map(written).collect();
        if !overrides.is_empty() {
            self.last_resort.push(collection.insert(members.len(), &overrides));
        }
        for (key, value) in wanted {
            if let (Some(entry), Some(current)) = (mapping.own(key), current.get(key)) {
                self.node(&entry.value, (layout == Layout::Block).then_some(entry.key_span), current, value);
            }
        }
    }

    fn sequence(&mut self, node: &Node, items: &[Node], layout: Layout, current: &[Value], wanted: &[Value]) {
        if current.len() == wanted.len() {
            for ((item, current), wanted) in items.iter().zip(current).zip(wanted) {
                self.node(item, None, current, wanted);
            }
            return;
        }
        let with_dash = |item: &Node| match layout {
            Layout::Block => Span::new(dash_before(self.text, item.span.start()), item.span.end()),
            Layout::Flow => item.span,
        };
        let members: Vec<Span> = items.iter().map(with_dash).collect();
        let collection =
            Collection { text: self.text, manner: &self.manner, span: node.span, members: &members, layout };
        let index = current.iter().zip(wanted).take_while(|(current, wanted)| current == wanted).count();
        let written = |item: &Value| match layout {
            Layout::Block => self.manner.item(item, collection.indent()),
            Layout::Flow => self.manner.inline(item),
        };
        self.splices.push(match wanted.len().checked_sub(current.len()) {
            Some(count) => {
                collection.insert(index, &wanted[index..][..count].iter().map(written).collect::<Vec<_>>())
            }
            None => collection.remove(index),
        });
    }
}

/// An anchor, a comment or a line break may stand between a dash and its item.
fn dash_before(text: &str, item: usize) -> usize {
    let mut end = item;
    loop {
        let start = lines::start(text, end);
        let line = Span::new(start, end).of(text);
        let dashes = line.len() - line.trim_start_matches([' ', '-']).len();
        match line[..dashes].rfind('-') {
            Some(dash) => return start + dash,
            None if start == 0 => return item,
            None => end = start - 1,
        }
    }
}

/// A mapping or sequence that is not empty, and where each of its members is written.
struct Collection<'c> {
    text: &'c str,
    manner: &'c Manner,
    span: Span,
    members: &'c [Span],
    layout: Layout,
}

impl Collection<'_> {
    fn indent(&self) -> usize {
        lines::column(self.text, self.members.first().unwrap_or(&self.span).start())
    }

    /// Puts members before the one with this index, or after the last.
    fn insert(&self, index: usize, written: &[String]) -> Splice {
        let first = self.members.first().unwrap_or(&self.span);
        let separator = match self.layout {
            Layout::Block => self.manner.line(self.indent()),
            Layout::Flow if lines::start(self.text, first.start()) > self.span.start() => {
                format!(",{}", self.manner.line(self.indent()))
            }
            Layout::Flow => ", ".to_owned(),
        };
        let joined = written.join(&separator);
        match index.checked_sub(1).map(|previous| self.members[previous].end()) {
            None => insertion(first.start(), joined + &separator),
            Some(end) if self.layout == Layout::Flow => insertion(end, separator + &joined),
            Some(end) => insertion(lines::end(self.text, end), separator + &joined),
        }
    }

    fn remove(&self, index: usize) -> Splice {
        let member = self.members[index];
        let line_start = lines::start(self.text, member.start());
        let begins_line = Span::new(line_start, member.start()).of(self.text).trim().is_empty();
        let (previous, next) =
            (index.checked_sub(1).map(|previous| self.members[previous]), self.members.get(index + 1));
        let span = match (previous, next) {
            _ if self.layout == Layout::Block && begins_line => {
                let rest = self.text.get(member.end()..).unwrap_or_default();
                Span::new(
                    line_start,
                    member.end() + rest.find('\n').map_or(rest.len(), |newline| newline + 1),
                )
            }
            (_, Some(next)) => Span::new(member.start(), next.start()),
            (Some(previous), None) => Span::new(previous.end(), member.end()),
            (None, None) => member,
        };
        Splice { span, text: String::new() }
    }
}
