//! How the operator's parser fails.

use crate::report::Span;

/// Why the model has no tree for a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    Fails(Failure),
    /// The answer depends on what the text does not show, such as the order in which Go walks a map.
    Unsure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Failure {
    pub cause: Cause,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// `a.b.1`, in which `.1` is scanned as a float.
    NumericSegment,
    /// A `#` comment between the elements of an array.
    CommentInArray,
    /// A `#` comment that took the text after it with it.
    RunawayComment,
    /// A token that can neither be joined to the value before it nor start a field on that line.
    Leftover,
    BadKey,
    BadValue,
    Unbalanced,
    Include,
    /// A `{` or `[` that starts the text, after the operator has put lines before it.
    RootBracket,
    Unresolved,
    /// The text ends inside `${`.
    EndlessSubstitution,
    /// The text ends inside an array, on an element of several tokens.
    EndlessArray,
    /// A path is looked up through a value that is not an object.
    NotAnObject,
    /// An optional substitution without a target is joined or printed.
    Nil,
    /// A gateway or a group of listeners is printed and read again, which fails.
    Unreadable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Harm {
    Rejects,
    Hangs,
    Panics,
}

impl Cause {
    pub(crate) fn harm(self) -> Harm {
        match self {
            Self::EndlessSubstitution | Self::EndlessArray => Harm::Hangs,
            Self::NotAnObject | Self::Nil | Self::Unreadable => Harm::Panics,
            _ => Harm::Rejects,
        }
    }

    pub(super) fn at(self, span: Span) -> Failure {
        Failure { cause: self, span }
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Fails(failure)
    }
}
