//! Joins pieces into values and merges fields into objects.

use super::substitution::{Binding, Definition};
use super::syntax::{Assignment, Piece, Run, Syntax};
use super::{Budget, Dialect, Error, ErrorKind, MAX_DEPTH, Node, Object, Origin, Value};
use crate::report::Span;

pub(super) fn evaluate(
    syntax: &Syntax,
    bindings: &[Binding],
    dialect: Dialect,
    text_length: usize,
    budget: &mut Budget,
) -> Result<Node, Error> {
    let mut evaluator = Evaluator { bindings, dialect, budget, copying: 0 };
    let mut root = Object::default();
    syntax.fields.iter().try_for_each(|field| evaluator.define(&mut root, field, 0, 0))?;
    Ok(Node::new(
        Value::Object(root),
        Origin::Text { key: Span::default(), value: Span::new(0, text_length) },
    ))
}

/// What a copied piece counts as on top of its text, so that the limit on expansion also bounds memory.
const PIECE_COST: usize = 16;

struct Evaluator<'b, 's> {
    bindings: &'b [Binding<'s>],
    dialect: Dialect,
    budget: &'b mut Budget,
    /// How many substitutions the piece at hand lies inside.
    copying: usize,
}

/// A run's value so far.
#[derive(Default)]
struct Joined {
    value: Option<Value>,
    /// An empty object gives way to any other piece.
    saw_empty_object: bool,
}

/// A step in walking a run with its substitutions in place.
enum Pending<'s> {
    Piece(&'s Piece<'s>),
    Definition(Definition<'s>),
}

impl<'s> Evaluator<'_, 's> {
    /// Merges a field into an object, leaving out the first `skipped` segments of its key.
    fn define(
        &mut self,
        object: &mut Object,
        field: &'s Assignment<'s>,
        skipped: usize,
        depth: usize,
    ) -> Result<(), Error> {
        let count = field.key.length - skipped;
        self.charge(field.key.text.len() + count * PIECE_COST, field.key.span)?;
        let mut value = self.run(&field.value, depth + count)?;
        for (outward, (name, key)) in field.key.segments().rev().take(count).enumerate() {
            let node = value.map(|value| Node::new(value, Origin::Text { key, value: field.value.span }));
            if outward + 1 == count {
                return node.map_or(Ok(()), |node| object.merge_field(name.into(), node));
            }
            value = Some(Value::Object(node.map_or_else(Object::default, |node| Object::of_one(name, node))));
        }
        Ok(())
    }

    /// `None` if nothing is left of the run, which then sets nothing.
    fn run(&mut self, run: &'s Run<'s>, depth: usize) -> Result<Option<Value>, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::new(ErrorKind::TooDeep, run.span));
        }
        let mut joined = Joined::default();
        for piece in &run.pieces {
            self.join(&mut joined, piece, run.span, depth)?;
        }
        let keeps_empty = joined.saw_empty_object && self.dialect.keeps_empty_objects;
        Ok(joined.value.or_else(|| keeps_empty.then(|| Value::Object(Object::default()))))
    }

    fn join(
        &mut self,
        joined: &mut Joined,
        piece: &'s Piece<'s>,
        span: Span,
        depth: usize,
    ) -> Result<(), Error> {
        self.charge(PIECE_COST + if let Piece::Text(text) = piece { text.len() } else { 0 }, span)?;
        match (piece, &mut joined.value) {
            (Piece::Substitution(_), _) => self.copy(joined, piece, span, depth)?,
            (Piece::Scalar(Value::Unknown), value) | (_, value @ Some(Value::Unknown)) => {
                *value = Some(Value::Unknown)
            }
            (Piece::Scalar(scalar), value @ None) => *value = Some(scalar.clone()),
            (Piece::Text(text), value @ None) => *value = Some(Value::String(text.to_string())),
            (Piece::Text(text), Some(Value::String(earlier))) => earlier.push_str(text),
            (Piece::Object(fields), _) if fields.is_empty() => joined.saw_empty_object = true,
            (Piece::Object(fields), _) => {
                let object = joined.object(span)?;
                fields.iter().try_for_each(|field| self.define(object, field, 0, depth))?;
            }
            (Piece::Array(runs), value) => {
                let Value::Array(elements) =
                    value.get_or_insert_with(|| Value::Array(Vec::with_capacity(runs.len())))
                else {
                    return Err(mixed(span));
                };
                for run in runs {
                    let origin = Origin::Text { key: run.span, value: run.span };
                    elements.extend(self.run(run, depth + 1)?.map(|value| Node::new(value, origin)));
                }
            }
            _ => return Err(mixed(span)),
        }
        Ok(())
    }

    /// Joins what a substitution stands for. Chains of them may be of any length, so this does not recurse.
    fn copy(
        &mut self,
        joined: &mut Joined,
        substitution: &'s Piece<'s>,
        span: Span,
        depth: usize,
    ) -> Result<(), Error> {
        self.copying += 1;
        let mut stack = vec![Pending::Piece(substitution)];
        while let Some(next) = stack.pop() {
            self.charge(PIECE_COST, span)?;
            match next {
                Pending::Piece(Piece::Substitution(id)) => {
                    stack.extend(
                        self.bindings[*id]
                            .definitions
                            .iter()
                            .rev()
                            .map(|&copied| Pending::Definition(copied)),
                    );
                }
                Pending::Piece(piece) => self.join(joined, piece, span, depth)?,
                Pending::Definition(definition) => match definition.pieces() {
                    Some(pieces) => stack.extend(pieces.iter().rev().map(Pending::Piece)),
                    None => self.define(joined.object(span)?, definition.field, definition.matched, depth)?,
                },
            }
        }
        self.copying -= 1;
        Ok(())
    }

    fn charge(&mut self, bytes: usize, span: Span) -> Result<(), Error> {
        if self.copying > 0 { self.budget.spend(bytes, span) } else { Ok(()) }
    }
}

impl Joined {
    fn object(&mut self, span: Span) -> Result<&mut Object, Error> {
        match self.value.get_or_insert_with(|| Value::Object(Object::default())) {
            Value::Object(object) => Ok(object),
            _ => Err(mixed(span)),
        }
    }
}

fn mixed(span: Span) -> Error {
    Error::new(ErrorKind::MixedConcatenation, span)
}
