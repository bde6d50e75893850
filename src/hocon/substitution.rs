//! Finds what each `${name}` stands for. Nothing is copied here, so a text that doubles itself stays small.
//!
//! The broker replaces the first substitution that has a match or is optional, and starts again. A match is the
//! last definition of the path that holds no substitution at that moment.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::syntax::{Assignment, Piece, Syntax};
use super::{Budget, Error, ErrorKind};
use crate::report::{Shown, Span};

/// A definition that a substitution refers to: a field, of whose key `matched` segments were named.
#[derive(Clone, Copy)]
pub(super) struct Definition<'s> {
    pub field: &'s Assignment<'s>,
    pub matched: usize,
}

impl<'s> Definition<'s> {
    /// The pieces of the value, unless the name ended in the middle of a dotted key.
    pub fn pieces(self) -> Option<&'s [Piece<'s>]> {
        (self.matched >= self.field.key.length).then_some(&self.field.value.pieces)
    }
}

/// What one substitution stands for; no definitions if it is optional and has no match.
#[derive(Clone, Default)]
pub(super) struct Binding<'s> {
    pub definitions: Vec<Definition<'s>>,
    /// Definitions add up only while each begins with a `{...}` block.
    begins_with_block: bool,
}

pub(super) fn bind<'s>(syntax: &'s Syntax<'s>, budget: &mut Budget) -> Result<Vec<Binding<'s>>, Error> {
    let count = syntax.substitutions.len();
    if count == 0 {
        return Ok(Vec::new());
    }
    let mut roots: BTreeMap<&str, Root> = BTreeMap::new();
    let mut root_of = vec![""; count];
    for field in &syntax.fields {
        let name = field.key.segments().next().map_or("", |(name, _)| name);
        roots.entry(name).or_default().fields.push(field);
        root_of[field.substitutions.clone()].fill(name);
    }
    let mut binder =
        Binder { bindings: vec![Binding::default(); count], next_unbound: (0..=count).collect(), budget };
    let mut to_try: BinaryHeap<_> = (0..count).map(Reverse).collect();
    while let Some(Reverse(id)) = to_try.pop() {
        let substitution = &syntax.substitutions[id];
        let path: Vec<&str> = substitution.name.split('.').filter(|segment| !segment.is_empty()).collect();
        let root = roots.entry(path.first().copied().unwrap_or_default()).or_default();
        let binding = binder
            .look_up(&path, &root.fields)
            .ok_or(Error::new(ErrorKind::TooLargeExpanded, substitution.span))?;
        if binding.definitions.is_empty() && !substitution.is_optional {
            root.waiting.push(id);
            continue;
        }
        binder.bindings[id] = binding;
        binder.next_unbound[id] = id + 1;
        // Only names under the root that has just changed can have gained a match.
        to_try.extend(roots.entry(root_of[id]).or_default().waiting.drain(..).map(Reverse));
    }
    match syntax.substitutions.get(binder.first_unbound_from(0)) {
        Some(left) => {
            Err(Error::new(ErrorKind::Unresolved { name: Some(Shown::name(left.name)) }, left.span))
        }
        None => Ok(binder.bindings),
    }
}

/// The fields of the document whose keys start with one name, and the substitutions that found none of them ready.
#[derive(Default)]
struct Root<'s> {
    fields: Vec<&'s Assignment<'s>>,
    waiting: Vec<usize>,
}

struct Binder<'b, 's> {
    bindings: Vec<Binding<'s>>,
    /// For each substitution, itself while it is unbound, and then a later one. The last entry stands for none.
    next_unbound: Vec<usize>,
    /// The search is paid for like a copy, which bounds the time that any text can take.
    budget: &'b mut Budget,
}

/// What visiting one field counts as, in bytes of expansion.
const STEP_COST: usize = 4;

impl<'s> Binder<'_, 's> {
    /// `None` if the work limit was reached.
    fn look_up(&mut self, path: &[&str], roots: &[&'s Assignment<'s>]) -> Option<Binding<'s>> {
        let mut found = Binding::default();
        // Each entry is a definition to search, and how much of the path leads to it. The next is on top.
        let mut stack: Vec<_> =
            roots.iter().rev().map(|&field| (Definition { field, matched: 0 }, 0)).collect();
        while let Some((Definition { field, matched }, depth)) = stack.pop() {
            self.spend(1)?;
            let mut segments = field.key.segments().skip(matched);
            let common = path[depth..]
                .iter()
                .take_while(|&&name| segments.next().is_some_and(|(own, _)| own == name))
                .count();
            let (definition, depth) = (Definition { field, matched: matched + common }, depth + common);
            if !field.key.is_path {
                continue;
            }
            if depth == path.len() {
                if self.first_unbound_from(field.substitutions.start) >= field.substitutions.end {
                    self.add(&mut found, definition)?;
                }
                continue;
            }
            for piece in definition.pieces().unwrap_or_default().iter().rev() {
                match piece {
                    Piece::Object(fields) => {
                        stack.extend(
                            fields.iter().rev().map(|field| (Definition { field, matched: 0 }, depth)),
                        );
                    }
                    Piece::Substitution(id) => {
                        stack.extend(
                            self.bindings[*id].definitions.iter().rev().map(|&copied| (copied, depth)),
                        );
                    }
                    _ => self.spend(1)?,
                }
            }
        }
        Some(found)
    }

    fn add(&mut self, found: &mut Binding<'s>, definition: Definition<'s>) -> Option<()> {
        let begins_with_block = match definition.pieces().and_then(<[_]>::first) {
            Some(Piece::Object(_)) => true,
            Some(Piece::Substitution(id)) => self.bindings[*id].begins_with_block,
            _ => false,
        };
        if !(begins_with_block && found.begins_with_block) {
            found.definitions.clear();
        }
        found.begins_with_block = begins_with_block;
        match definition.pieces() {
            // Skipping a plain alias keeps a long chain of them linear.
            Some([Piece::Substitution(id)]) if self.bindings[*id].definitions.len() == 1 => {
                found.definitions.extend(&self.bindings[*id].definitions);
            }
            _ => found.definitions.push(definition),
        }
        self.spend(1)
    }

    /// Shortens the way as it goes, which keeps many searches linear.
    fn first_unbound_from(&mut self, mut id: usize) -> usize {
        while self.next_unbound[id] != id {
            self.next_unbound[id] = self.next_unbound[self.next_unbound[id]];
            id = self.next_unbound[id];
        }
        id
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.budget.spend(steps * STEP_COST, Span::default()).ok()
    }
}
