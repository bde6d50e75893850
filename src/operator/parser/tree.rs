//! A config as the operator holds it.

use std::borrow::Cow;

use crate::hocon::Fields;
use crate::report::Span;

/// A field or an element, and where it is written.
#[derive(Debug, Clone)]
pub(super) struct Entry<'t> {
    pub item: Item<'t>,
    pub key: Span,
    pub value: Span,
}

#[derive(Debug, Clone)]
pub(super) enum Item<'t> {
    Object(Fields<Entry<'t>>),
    Array(Vec<Entry<'t>>),
    /// As it is written, without the outer quotes: no escape is decoded.
    Text(Cow<'t, str>),
    Keyword(&'static str),
    Integer(Number<i64>),
    Float(Number<f64>),
    Nanoseconds(Number<i64>),
    /// Tokens that share a line, with the white space between each pair as a text of its own.
    Joined(Vec<Item<'t>>),
    Reference(Box<Reference<'t>>),
    /// What an optional reference without a target leaves: a nil, which cannot be printed.
    Nil,
    /// An object that was dropped because the broker reads the same; see [`agreement`](super::agreement).
    AsMeant,
}

/// Aligned like a pointer of the Wasm module, where that makes every field of a tree a seventh smaller.
#[derive(Debug, Clone, Copy)]
#[repr(Rust, packed(4))]
pub(super) struct Number<T: Copy>(pub T);

#[derive(Debug, Clone)]
pub(super) struct Reference<'t> {
    pub path: String,
    pub is_optional: bool,
    pub span: Span,
    /// The field's earlier value, which stands if there is no target.
    pub fallback: Option<Item<'t>>,
}

impl<'t> Item<'t> {
    /// Whether further tokens on its line are joined to it. `Integer` is a matter of the library's release.
    pub fn takes_pieces(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Keyword(_) | Self::Joined(_)) || self.is_bare_reference()
    }

    pub fn is_bare_reference(&self) -> bool {
        matches!(self, Self::Reference(reference) if reference.fallback.is_none())
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::Nil)
    }
}

impl<'t> Entry<'t> {
    /// The fields of an object; none for anything else.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_object().into_iter().flat_map(Fields::iter)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    fn as_object(&self) -> Option<&Fields<Self>> {
        if let Item::Object(fields) = &self.item { Some(fields) } else { None }
    }

    /// Lays a later definition over this one: objects merge, and anything else replaces.
    pub fn merge(&mut self, later: Self) {
        match (&mut self.item, later.item) {
            (Item::Object(earlier), Item::Object(fields)) => {
                for (key, entry) in fields {
                    match earlier.get_mut(&key) {
                        Some(existing) => existing.merge(entry),
                        None => earlier.insert(&key, entry),
                    }
                }
            }
            (_, item) => *self = Self { item, ..later },
        }
    }
}
