//! One pass over a document: the entries and items to add, remove or replace.

use serde_json::{Map, Value};

use super::collection::Collection;
use super::page::Page;
use super::replacement::replace;
use super::surplus::{runs, surplus};
use super::{Splice, Strings, string};
use crate::manifest::yaml::{Entry, Kind, Layout, Mapping, Node};
use crate::report::Span;

#[derive(Default)]
pub(super) struct Edits {
    pub splices: Vec<Splice>,
    /// Edits that write out an alias or a merge. They wait until nothing else is left, since editing the anchor
    /// may make them needless.
    pub last_resorts: Vec<Vec<Splice>>,
}

pub(super) fn pass(page: &Page, root: &Node, current: &Value, wanted: &Value, strings: Strings) -> Edits {
    let mut pass = Pass { page, strings, edits: Edits::default() };
    pass.node(root, None, current, wanted);
    pass.edits
}

struct Pass<'p> {
    page: &'p Page<'p>,
    strings: Strings,
    edits: Edits,
}

impl Pass<'_> {
    /// `key` is the node's key, if that is in a block mapping.
    fn node(&mut self, node: &Node, key: Option<Span>, current: &Value, wanted: &Value) {
        match (&node.kind, current, wanted) {
            _ if current == wanted => {}
            (Kind::Alias(_), ..) => self.edits.last_resorts.push(replace(self.page, node, key, wanted)),
            (Kind::Mapping(mapping, layout), Value::Object(current), Value::Object(fields))
                if !current.is_empty() && !fields.is_empty() =>
            {
                let waiting = self.edits.last_resorts.len();
                self.mapping(node, mapping, *layout, current, fields);
                if current.keys().any(|name| !fields.contains_key(name) && mapping.own(name).is_none()) {
                    self.edits.last_resorts.truncate(waiting);
                    self.edits.last_resorts.push(replace(self.page, node, key, wanted));
                }
            }
            (Kind::Sequence(items, layout), Value::Array(current), Value::Array(wanted))
                if !current.is_empty() && !wanted.is_empty() =>
            {
                self.sequence(node, items, *layout, current, wanted);
            }
            _ => {
                let new_text = wanted.as_str().filter(|_| self.strings.keeps_style_of(node));
                let in_place = new_text.and_then(|new| string::edit(self.page, node, key, new));
                self.edits.splices.extend(in_place.unwrap_or_else(|| replace(self.page, node, key, wanted)));
            }
        }
    }

    fn mapping(
        &mut self,
        node: &Node,
        mapping: &Mapping,
        layout: Layout,
        current: &Map<String, Value>,
        wanted: &Map<String, Value>,
    ) {
        let (entries, manner) = (&mapping.entries, &self.page.manner);
        let collection = Collection::of_entries(self.page, node.span, layout, entries);
        let written = |(key, value): (&String, &Value)| match layout {
            Layout::Block => manner.entry(key, value, collection.indent()),
            Layout::Flow => manner.inline_entry(key, value),
        };
        let is_unwanted = |entry: &Entry| !entry.is_merge() && !wanted.contains_key(&entry.key);
        let is_lacking =
            |(key, value): &(&String, &Value)| mapping.own(key).is_none() && current.get(*key) != Some(value);
        let lacking: Vec<String> = wanted.iter().filter(is_lacking).map(written).collect();
        let unwanted: Vec<usize> = (0..entries.len()).filter(|&index| is_unwanted(&entries[index])).collect();
        if !lacking.is_empty() {
            let addition = collection.insert(entries.len(), &lacking);
            if !entries.iter().any(Entry::is_merge) {
                return self.edits.splices.extend(addition);
            }
            self.edits.last_resorts.push(addition);
        } else if !unwanted.is_empty() {
            return self.edits.splices.extend(runs(&unwanted).map(|run| collection.remove(run)));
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
        let collection = Collection::of_items(self.page, node.span, layout, items);
        if wanted.len() < current.len() {
            let unwanted = surplus(current, wanted);
            return self.edits.splices.extend(runs(&unwanted).map(|run| collection.remove(run)));
        }
        let written = |item: &Value| match layout {
            Layout::Block => self.page.manner.item(item, collection.indent()),
            Layout::Flow => self.page.manner.inline(item),
        };
        let mut inserted = 0;
        for run in runs(&surplus(wanted, current)) {
            let written: Vec<String> = wanted[run.clone()].iter().map(written).collect();
            self.edits.splices.extend(collection.insert(run.start - inserted, &written));
            inserted += run.len();
        }
    }
}
