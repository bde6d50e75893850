//! A text as it is written, before substitution, concatenation and merging.

use std::borrow::Cow;
use std::ops::Range;

use super::{Include, Value};
use crate::report::Span;

pub(super) struct Syntax<'t> {
    pub fields: Vec<Field<'t>>,
    /// In the order of the text; pieces refer to them by position.
    pub substitutions: Vec<Substitution<'t>>,
    pub includes: Vec<Include>,
    pub root_brace: Option<Span>,
}

pub(super) struct Field<'t> {
    pub key: Key<'t>,
    pub value: Run<'t>,
    /// The substitutions anywhere inside the value.
    pub substitutions: Range<usize>,
}

pub(super) struct Key<'t> {
    pub text: Cow<'t, str>,
    /// Whether dots split it, and substitutions see it.
    pub is_path: bool,
    pub span: Span,
}

impl Key<'_> {
    /// Each segment, and where it is written.
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = (&str, Span)> {
        let is_verbatim = self.span.range().len() == self.text.len();
        let segments = self.text.split(|character| self.is_path && character == '.');
        segments.filter(|segment| !self.is_path || !segment.is_empty()).map(move |segment| {
            let start = self.span.start() + (segment.as_ptr().addr() - self.text.as_ptr().addr());
            (segment, if is_verbatim { Span::new(start, start + segment.len()) } else { self.span })
        })
    }
}

/// Pieces that stand side by side and are joined into one value.
pub(super) struct Run<'t> {
    pub pieces: Box<[Piece<'t>]>,
    pub span: Span,
}

pub(super) enum Piece<'t> {
    /// A number, a keyword or an unknown value: it joins with nothing.
    Scalar(Value),
    Text(Cow<'t, str>),
    Substitution(usize),
    Object(Vec<Field<'t>>),
    Array(Vec<Run<'t>>),
}

pub(super) struct Substitution<'t> {
    pub name: &'t str,
    pub is_optional: bool,
    pub span: Span,
}
