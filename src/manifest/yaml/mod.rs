//! YAML as kubectl reads it, in a tree that remembers where everything was written.

mod error;
mod input;
mod list;
mod load;
mod position;
mod scalar;
mod split;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde_json::{Map, Value};

pub(crate) use error::Error;
pub(crate) use input::next_token;
pub(crate) use list::list_items;
pub(crate) use load::load;
pub(crate) use position::ScalarMap;
pub(crate) use saphyr_parser::ScalarStyle;
pub(crate) use scalar::resolve;
pub(crate) use split::documents;

use crate::report::Span;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    /// From its first character to its last, without anchor, tag or trailing comment.
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Scalar(Value, ScalarStyle),
    Sequence(Vec<Node>, Layout),
    Mapping(Mapping, Layout),
    Alias(Arc<Node>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// By indentation.
    Block,
    /// In brackets, as JSON is.
    Flow,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

#[derive(Debug, Clone)]
pub(crate) struct Mapping {
    /// As written, with merge keys and duplicates.
    pub entries: Vec<Entry>,
    /// Indices of the entries in the order of their keys; of equal keys, the last written comes last.
    by_key: Vec<usize>,
}

const MERGE_KEY: &str = "<<";

impl Node {
    /// The node that an alias stands for, or else this one.
    pub(crate) fn target(&self) -> &Self {
        match &self.kind {
            Kind::Alias(target) => target.target(),
            _ => self,
        }
    }

    pub(crate) fn mapping(&self) -> Option<&Mapping> {
        match &self.target().kind {
            Kind::Mapping(mapping, _) => Some(mapping),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> Option<&[Self]> {
        match &self.target().kind {
            Kind::Sequence(items, _) => Some(items),
            _ => None,
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.target().kind {
            Kind::Scalar(value, _) => value.as_str(),
            _ => None,
        }
    }

    /// Whether it is written with `|` or `>`.
    pub(crate) fn is_block_scalar(&self) -> bool {
        matches!(self.kind, Kind::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded))
    }

    /// The innermost node that ends where this one does.
    pub(crate) fn last_descendant(&self) -> &Self {
        let last = match &self.kind {
            Kind::Sequence(items, Layout::Block) => items.last(),
            Kind::Mapping(mapping, Layout::Block) => mapping.entries.last().map(|entry| &entry.value),
            _ => None,
        };
        last.map_or(self, Self::last_descendant)
    }

    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        self.mapping()?.get(key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub(crate) fn to_json(&self) -> Value {
        match &self.kind {
            Kind::Scalar(value, _) => value.clone(),
            Kind::Sequence(items, _) => items.iter().map(Self::to_json).collect(),
            Kind::Mapping(mapping, _) => Value::Object(mapping.to_json()),
            Kind::Alias(target) => target.to_json(),
        }
    }
}

impl Entry {
    pub(crate) fn is_merge(&self) -> bool {
        self.key == MERGE_KEY
    }

    /// What a merge key brings in, the mapping that wins first.
    fn merged(&self) -> &[Node] {
        self.value.items().unwrap_or(std::slice::from_ref(&self.value))
    }
}

impl Mapping {
    pub(crate) fn new(entries: Vec<Entry>) -> Self {
        let mut by_key: Vec<usize> = (0..entries.len()).collect();
        by_key.sort_by_key(|&index| &entries[index].key);
        Self { entries, by_key }
    }

    /// The entries with this key, the one that counts first.
    fn with_key<'m>(&'m self, key: &str) -> impl Iterator<Item = &'m Entry> {
        let end = self.by_key.partition_point(|&index| self.entries[index].key.as_str() <= key);
        let entries = self.by_key[..end].iter().rev().map(|&index| &self.entries[index]);
        entries.take_while(move |entry| entry.key == key)
    }

    /// The entry that is written in this very mapping.
    pub(crate) fn own(&self, key: &str) -> Option<&Entry> {
        self.with_key(key).next()
    }

    fn merged(&self) -> impl Iterator<Item = &Self> {
        self.with_key(MERGE_KEY).flat_map(Entry::merged).filter_map(Node::mapping)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Entry> {
        self.own(key).or_else(|| self.merged().find_map(|mapping| mapping.get(key)))
    }

    /// Each entry that overrides an earlier one, after the one that it overrides.
    pub(crate) fn duplicates(&self) -> impl Iterator<Item = (&Entry, &Entry)> {
        let neighbours = self.by_key.windows(2).map(|pair| (&self.entries[pair[0]], &self.entries[pair[1]]));
        neighbours.filter(|(earlier, later)| earlier.key == later.key && !later.is_merge())
    }

    pub(crate) fn to_json(&self) -> Map<String, Value> {
        let own = self.entries.iter().filter(|entry| !entry.is_merge());
        let mut object = Map::new();
        object.extend(own.map(|entry| (entry.key.clone(), entry.value.to_json())));
        for (key, value) in self.merged().flat_map(Self::to_json) {
            object.entry(key).or_insert(value);
        }
        object
    }
}
