//! EMQX's dialect of HOCON, with byte spans. It knows nothing of Kubernetes or of the broker's schema.
//!
//! A text passes through [`scanner`], [`parser`], [`substitution`] and [`evaluate`], and ends as a tree of [`Node`]s.

mod advice;
mod dialect;
mod error;
mod evaluate;
mod object;
mod parser;
mod scanner;
mod strings;
mod substitution;
mod syntax;
mod tree;

pub use dialect::{Dialect, Options, Route};
pub use error::{Error, ErrorKind};
pub use object::{Fields, Object};
pub(crate) use strings::quote;
pub use tree::{Node, Origin, Value};

use crate::report::Span;

/// The longest text that is read.
pub const MAX_TEXT_BYTES: usize = 1 << 20;
/// The deepest that objects, arrays and dotted keys may nest.
pub const MAX_DEPTH: usize = 64;
/// The most that a text may grow to through substitutions.
pub const MAX_EXPANDED_BYTES: usize = 8 << 20;

/// What a broker reads from a text.
#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    /// Always an object.
    pub root: Node,
    /// The files named by `include`, whose contents the text does not show.
    pub includes: Vec<Include>,
    /// The opening brace, if the whole text is inside a pair.
    pub root_brace: Option<Span>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Include {
    pub path: String,
    /// Written as `include required("...")`: a missing file is then an error.
    pub required: bool,
    pub span: Span,
}

/// Reads a text as one release of the broker does.
pub fn parse(text: &str, options: Options) -> Result<Document, Error> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::new(ErrorKind::TooLarge, Span::default()));
    }
    read(text, options).map_err(|error| advice::add(error, text))
}

fn read(text: &str, options: Options) -> Result<Document, Error> {
    let syntax = parser::parse(text, &scanner::scan(text, options)?, options)?;
    let bindings = substitution::bind(&syntax)?;
    let root = evaluate::evaluate(&syntax, &bindings, options.dialect, text.len())?;
    Ok(Document { root, includes: syntax.includes, root_brace: syntax.root_brace })
}

/// The commas before a `}` or `]`, which the API route drops and the file route refuses.
pub(crate) fn trailing_commas(text: &str, options: Options) -> Vec<Span> {
    let tokens = scanner::scan(text, Options { route: Route::File, ..options }).unwrap_or_default();
    tokens
        .windows(2)
        .filter(|pair| scanner::is_trailing_comma(pair[0], pair[1].kind))
        .map(|pair| pair[0].span)
        .collect()
}
