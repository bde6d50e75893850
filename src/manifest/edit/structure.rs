//! One pass over a document: the entries and items to add, remove or replace.

use std::ops::Range;

use serde_json::{Map, Value};

use super::collection::{Collection, dash_before};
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
    /// Edits that write out an alias or a merge. The first waits for a pass of its own, since editing
    /// the anchor may make it needless.
    last_resort: Vec<Splice>,
}

impl Pass<'_> {
    /// `key` is the node's key, if that is in a block mapping.
    fn node(&mut self, node: &Node, key: Option<Span>, current: &Value, wanted: &Value) {
        match (&node.kind, current, wanted) {
            _ if current == wanted => {}
            (Kind::Alias(_), ..) => self.postpone(self.replacement(node, key, wanted)),
            (Kind::Mapping(mapping, layout), Value::Object(current), Value::Object(fields))
                if !current.is_empty() && !fields.is_empty() =>
            {
                if current.keys().any(|name| !fields.contains_key(name) && mapping.own(name).is_none()) {
                    self.postpone(self.replacement(node, key, wanted));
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

    fn postpone(&mut self, splices: Vec<Splice>) {
        if self.last_resort.is_empty() {
            self.last_resort = splices;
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
            Splice::insertion(lines::end(self.text, node.span.end()), below),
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
        let is_unwanted = |entry: &Entry| !entry.is_merge() && !wanted.contains_key(&entry.key);
        let is_lacking =
            |(key, value): &(&String, &Value)| mapping.own(key).is_none() && current.get(*key) != Some(value);
        let lacking: Vec<String> = wanted.iter().filter(is_lacking).map(written).collect();
        let addition = (!lacking.is_empty()).then(|| collection.insert(members.len(), &lacking));
        let removal = mapping.entries.iter().rposition(is_unwanted).map(|index| collection.remove(index));
        match (addition, removal) {
            (Some(addition), _) if mapping.entries.iter().any(Entry::is_merge) => {
                self.postpone(vec![addition])
            }
            (Some(splice), _) | (None, Some(splice)) => return self.splices.push(splice),
            (None, None) => {}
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
        let written = |item: &Value| match layout {
            Layout::Block => self.manner.item(item, collection.indent()),
            Layout::Flow => self.manner.inline(item),
        };
        self.splices.push(if wanted.len() > current.len() {
            let extra = surplus(wanted, current);
            collection
                .insert(extra.start.min(items.len()), &wanted[extra].iter().map(written).collect::<Vec<_>>())
        } else {
            collection.remove(surplus(current, wanted).start)
        });
    }
}

/// Items of the longer list that the shorter lacks. Among changed items, that is the one least like any there.
fn surplus(longer: &[Value], shorter: &[Value]) -> Range<usize> {
    let before = longer.iter().zip(shorter).take_while(|(one, other)| one == other).count();
    let after = longer
        .iter()
        .rev()
        .zip(shorter[before..].iter().rev())
        .take_while(|(one, other)| one == other)
        .count();
    let (candidates, changed) = (before..longer.len() - after, &shorter[before..shorter.len() - after]);
    let likeness = |item: &Value, other: &Value| match item {
        _ if item == other => usize::MAX,
        Value::Object(fields) => fields.iter().filter(|(key, value)| other[key] == **value).count(),
        _ => 0,
    };
    let least_like = candidates
        .clone()
        .min_by_key(|&index| changed.iter().map(|other| likeness(&longer[index], other)).max());
    least_like.filter(|_| !changed.is_empty()).map_or(candidates, |index| index..index + 1)
}
