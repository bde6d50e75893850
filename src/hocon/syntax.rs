//! A text as it is written, before substitution, concatenation and merging.

use std::borrow::Cow;
use std::ops::Range;

use super::{Include, Value};
use crate::report::Span;

pub(super) struct Syntax<'t> {
    pub fields: Vec<Assignment<'t>>,
    /// In the order of the text; pieces refer to them by position.
    pub substitutions: Vec<Substitution<'t>>,
    pub includes: Vec<Include>,
    pub root_brace: Option<Span>,
}

pub(super) struct Assignment<'t> {
    pub key: Key<'t>,
    pub value: Run<'t>,
    /// The substitutions anywhere inside the value.
    pub substitutions: Range<usize>,
}

pub(super) struct Key<'t> {
    pub text: Cow<'t, str>,
    /// Whether dots split it, and substitutions see it.
    pub is_path: bool,
    /// The number of its segments.
    pub length: usize,
    pub span: Span,
}

impl<'t> Key<'t> {
    pub fn new(text: Cow<'t, str>, is_path: bool, span: Span) -> Self {
        let mut key = Self { text, is_path, span, length: 0 };
        key.length = key.parts().count();
        key
    }

    /// Each segment, and where it is written.
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = (&str, Span)> {
        let is_verbatim = self.span.range().len() == self.text.len();
        self.parts().map(move |part| {
            let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
            let start = self.span.start() + offset;
            let span = if is_verbatim { Span::new(start, start + part.len()) } else { self.span };
            (&self.text[offset..offset + part.len()], span)
        })
    }

    fn parts(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        let is_path = self.is_path;
        self.text
            .as_bytes()
            .split(move |&byte| byte == b'.' && is_path)
            .filter(move |part| !(is_path && part.is_empty()))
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
    Object(Vec<Assignment<'t>>),
    Array(Vec<Run<'t>>),
}

pub(super) struct Substitution<'t> {
    pub name: &'t str,
    pub is_optional: bool,
    pub span: Span,
}
