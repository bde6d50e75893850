use std::fmt;

use super::advice::Advice;
use crate::report::{Showable, Shown, Span};

/// Why a broker reads nothing from a text. It holds no value from that text.
#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    pub kind: ErrorKind,
    pub span: Span,
    /// The key that is being set on that line, as it is written there.
    pub key: Option<Span>,
    /// Where the mistake most likely is, if that is not where the parser stops. It is a guess from the layout.
    pub(crate) cause: Option<Span>,
    pub(super) advice: Option<Advice>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ErrorKind {
    IllegalCharacter,
    UnclosedString,
    BadUnicodeEscape,
    /// A float such as `-.5` or `1.0e999`, on which the real parser throws rather than returning an error.
    BadFloat,
    ExpectedKey,
    ExpectedValue,
    /// A number or a keyword straight after a string, an object or an array.
    ExpectedSeparator,
    TrailingComma,
    /// The text ends inside an object or an array; the span is its opening.
    Unclosed,
    UnmatchedClose,
    /// Before 5.3.1 the real parser throws on a key without a name.
    EmptyKey,
    /// The name is left out where it could be the tail of a password.
    Unresolved {
        name: Option<Shown>,
    },
    MixedConcatenation,
    IndexOutOfRange {
        length: usize,
    },
    /// The parser opens no file, so it is its caller who finds this.
    MissingInclude,
    TooLarge,
    TooDeep,
    TooLargeExpanded,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, span: Span) -> Self {
        Self { kind, span, key: None, cause: None, advice: None }
    }

    /// Whether one of our own limits was passed, rather than a rule of the language broken.
    pub fn is_limit(&self) -> bool {
        matches!(self.kind, ErrorKind::TooLarge | ErrorKind::TooDeep | ErrorKind::TooLargeExpanded)
    }

    /// A value that would be read as it was meant if it stood in double quotes.
    pub fn unquoted_value(&self) -> Option<Span> {
        if let Some(Advice::Quote(_, span)) = self.advice { Some(span) } else { None }
    }

    /// What to write instead.
    pub fn help(&self) -> &'static str {
        if let Some(advice) = self.advice {
            return advice.help();
        }
        match self.kind {
            ErrorKind::IllegalCharacter => "put the value in double quotes",
            ErrorKind::UnclosedString => {
                "close the string on the same line, or use triple quotes for several lines"
            }
            ErrorKind::BadUnicodeEscape => "write four hex digits after \\u, or double the backslash",
            ErrorKind::BadFloat => "write a digit before the point, and keep the number within 64 bits",
            ErrorKind::ExpectedKey => {
                "write `key = value`; put values with other characters than letters in double quotes"
            }
            ErrorKind::ExpectedValue => "give the key a value, in double quotes if it has a `:` or `=`",
            ErrorKind::ExpectedSeparator => {
                "put the whole value in double quotes, or a comma between the two values"
            }
            ErrorKind::TrailingComma => "drop the trailing comma",
            ErrorKind::Unclosed => "add the missing `}` or `]`",
            ErrorKind::UnmatchedClose => "remove it, or add the `{` or `[` that it was meant to close",
            ErrorKind::EmptyKey => "give the key a name",
            ErrorKind::Unresolved { .. } => {
                "substitutions never read the environment: set the key through an `EMQX_*` variable instead, or \
                 put the text in double quotes if the broker is to see it as it is"
            }
            ErrorKind::MixedConcatenation => "separate the values with a comma, or make them all strings",
            ErrorKind::IndexOutOfRange { .. } => "count elements from 1, without gaps",
            ErrorKind::MissingInclude => "add the file, or drop `required`",
            ErrorKind::TooLarge => "move bulky content into a mounted file",
            ErrorKind::TooDeep => "flatten it: no EMQX setting lies that deep",
            ErrorKind::TooLargeExpanded => "use fewer substitutions of substitutions",
        }
    }
}

impl Showable for Error {}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match &self.kind {
            ErrorKind::IllegalCharacter => "this character is not allowed outside double quotes",
            ErrorKind::UnclosedString => "a quoted string is not closed",
            ErrorKind::BadUnicodeEscape => "a \\u escape names no character",
            ErrorKind::BadFloat => "this number cannot be read",
            ErrorKind::ExpectedKey => "a key was expected here",
            ErrorKind::ExpectedValue => "a value was expected here",
            ErrorKind::ExpectedSeparator => "a number or keyword cannot follow the value before it",
            ErrorKind::TrailingComma => "nothing follows this comma",
            ErrorKind::Unclosed => "this bracket is never closed",
            ErrorKind::UnmatchedClose => "this bracket closes nothing that is open",
            ErrorKind::EmptyKey => "this key is empty",
            ErrorKind::Unresolved { name: Some(name) } => {
                return write!(out, "`${{{name}}}` names no key of the config");
            }
            ErrorKind::Unresolved { name: None } => "this substitution names no key of the config",
            ErrorKind::MixedConcatenation => "values of different kinds are joined here",
            ErrorKind::IndexOutOfRange { length } => {
                return write!(out, "this index is outside an array of {length}");
            }
            ErrorKind::MissingInclude => "this required file is not beside it",
            ErrorKind::TooLarge => "the text is over the limit of 1 MiB",
            ErrorKind::TooDeep => "the nesting is over the limit of 64 levels",
            ErrorKind::TooLargeExpanded => {
                "substitutions take the config and the variables over the limit of 8 MiB"
            }
        })
    }
}

impl std::error::Error for Error {}
