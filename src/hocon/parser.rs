//! Builds the syntax tree. Line ends mean nothing here: only keys, commas and brackets end a value.

use std::borrow::Cow;

use super::object::push_sparingly;
use super::scanner::{Form, Kind, Token};
use super::syntax::{Assignment, Key, Piece, Run, Substitution, Syntax};
use super::{Error, ErrorKind, Include, MAX_DEPTH, Options, Value, strings};
use crate::report::Span;

pub(super) fn parse<'t>(text: &'t str, tokens: &[Token], options: Options) -> Result<Syntax<'t>, Error> {
    let mut parser = Parser {
        text,
        tokens,
        previous: Span::default(),
        options,
        substitutions: Vec::new(),
        includes: Vec::new(),
    };
    let root_brace = parser.take_if(Kind::OpenBrace).map(|token| token.span);
    let fields = parser.fields(root_brace, 0)?;
    if let Some(extra) = parser.peek() {
        return Err(Error::new(
            ErrorKind::UnmatchedClose,
            root_brace.map_or(extra.span, |_| parser.previous),
        ));
    }
    let root_brace = root_brace.map(|open| open.to(parser.previous));
    Ok(Syntax { fields, substitutions: parser.substitutions, includes: parser.includes, root_brace })
}

struct Parser<'t, 'k> {
    text: &'t str,
    /// Those that are still to be read.
    tokens: &'k [Token],
    previous: Span,
    options: Options,
    substitutions: Vec<Substitution<'t>>,
    includes: Vec<Include>,
}

impl<'t> Parser<'t, '_> {
    fn peek(&self) -> Option<Token> {
        self.tokens.first().copied()
    }

    fn take(&mut self) -> Option<Token> {
        let token = *self.tokens.split_off_first()?;
        self.previous = token.span;
        Some(token)
    }

    fn take_if(&mut self, kind: Kind) -> Option<Token> {
        self.peek().filter(|token| token.kind == kind).and_then(|_| self.take())
    }

    /// An error at the next token, or at the last one if the text has ended.
    fn unexpected(&self, kind: ErrorKind) -> Error {
        Error::new(kind, self.peek().map_or(self.previous, |token| token.span))
    }

    /// Whether another item follows in a list that `close` ends. Reads the comma before it, or the closing bracket.
    fn has_item(&mut self, open: Option<Span>, close: Kind, is_first: bool) -> Result<bool, Error> {
        let comma = if is_first { None } else { self.take_if(Kind::Comma) };
        match (self.peek().map(|token| token.kind), open, comma) {
            (None, Some(open), _) => Err(Error::new(ErrorKind::Unclosed, open)),
            (None | Some(Kind::CloseBrace | Kind::CloseBracket), _, Some(comma)) => {
                Err(Error::new(ErrorKind::TrailingComma, comma.span))
            }
            (None, None, None) => Ok(false),
            (Some(kind), Some(_), None) if kind == close => Ok(self.take().is_none()),
            (Some(Kind::CloseBrace | Kind::CloseBracket), ..) => {
                Err(self.unexpected(ErrorKind::UnmatchedClose))
            }
            _ => Ok(true),
        }
    }

    fn fields(&mut self, open: Option<Span>, depth: usize) -> Result<Vec<Assignment<'t>>, Error> {
        let (mut fields, mut is_first) = (Vec::new(), true);
        while self.has_item(open, Kind::CloseBrace, is_first)? {
            is_first = false;
            match self.peek().map(|token| (token.kind, token.span)) {
                Some((kind @ (Kind::Key(_) | Kind::Text(Form::Variable)), span))
                    if self.has_flux_variable(span) =>
                {
                    self.unknown_statement(kind, span, depth)?;
                }
                Some((Kind::Key(form), span)) => push_sparingly(&mut fields, self.field(form, span, depth)?),
                Some((Kind::Include, span)) => self.include(span)?,
                _ => return Err(self.unexpected(ErrorKind::ExpectedKey)),
            }
        }
        Ok(fields)
    }

    fn field(&mut self, form: Form, span: Span, depth: usize) -> Result<Assignment<'t>, Error> {
        self.take();
        let is_path =
            matches!(form, Form::Unquoted | Form::Variable) || !self.options.dialect.quoted_keys_are_literal;
        let key = Key::new(self.string(form, span)?, is_path, span);
        let depth = match key.length {
            0 => return Err(Error::new(ErrorKind::EmptyKey, span)),
            segments if depth + segments > MAX_DEPTH => return Err(Error::new(ErrorKind::TooDeep, span)),
            segments => depth + segments,
        };
        let first_substitution = self.substitutions.len();
        let value = self.value(depth)?;
        Ok(Assignment { key, value, substitutions: first_substitution..self.substitutions.len() })
    }

    fn has_flux_variable(&self, span: Span) -> bool {
        self.options.flux_variables && span.of(self.text).contains("${")
    }

    /// A Flux variable in a key, or in place of a statement, sets what the text does not show, as an `include` does.
    fn unknown_statement(&mut self, kind: Kind, span: Span, depth: usize) -> Result<(), Error> {
        if let Kind::Key(form) = kind {
            let field = self.field(form, span, depth)?;
            self.substitutions.truncate(field.substitutions.start);
        } else {
            self.take();
        }
        self.includes.push(Include { path: String::new(), required: false, span: span.to(self.previous) });
        Ok(())
    }

    /// Whether a line that begins with a Flux variable follows.
    fn is_before_unknown_statement(&self) -> bool {
        self.peek().is_some_and(|next| next.kind == Kind::Text(Form::Variable) && self.starts_later(next))
    }

    fn starts_later(&self, next: Token) -> bool {
        Span::new(self.previous.end(), next.span.start()).of(self.text).contains('\n')
    }

    fn include(&mut self, keyword: Span) -> Result<(), Error> {
        self.take();
        let (form, name, required) = match self.peek().map(|token| (token.kind, token.span)) {
            Some((Kind::Required, span)) => {
                (Form::Quoted, Span::new(span.start() + "required(".len(), span.end() - 1), true)
            }
            Some((Kind::Text(form), span)) => (form, span, false),
            _ => return Err(self.unexpected(ErrorKind::ExpectedValue)),
        };
        self.take();
        let path = self.string(form, name)?.into_owned();
        self.includes.push(Include { path, required, span: keyword.to(self.previous) });
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<Run<'t>, Error> {
        let first = self.peek().ok_or_else(|| self.unexpected(ErrorKind::ExpectedValue))?;
        if let Some(scalar) = scalar(first.kind, first.span.of(self.text)) {
            self.take();
            return Ok(Run { pieces: Box::new([Piece::Scalar(scalar)]), span: first.span });
        }
        let mut pieces = Vec::new();
        while let Some(piece) = self.piece(depth)? {
            let is_object = matches!(piece, Piece::Object(_));
            push_sparingly(&mut pieces, piece);
            if is_object && self.separate_objects() || self.is_before_unknown_statement() {
                return Ok(Run { pieces: pieces.into(), span: first.span.to(self.previous) });
            }
        }
        match self.peek().map(|token| token.kind) {
            _ if pieces.is_empty() => Err(self.unexpected(ErrorKind::ExpectedValue)),
            None
            | Some(Kind::Key(_) | Kind::Include | Kind::Comma | Kind::CloseBrace | Kind::CloseBracket) => {
                Ok(Run { pieces: pieces.into(), span: first.span.to(self.previous) })
            }
            Some(_) => Err(self.unexpected(ErrorKind::ExpectedSeparator)),
        }
    }

    /// Whether a `{` follows on a later line than the `}` just read.
    fn separate_objects(&self) -> bool {
        self.options.dialect.newline_separates_objects
            && self.peek().is_some_and(|next| next.kind == Kind::OpenBrace && self.starts_later(next))
    }

    fn piece(&mut self, depth: usize) -> Result<Option<Piece<'t>>, Error> {
        let Some(Token { kind, span }) = self.peek() else { return Ok(None) };
        if !matches!(kind, Kind::Text(_) | Kind::Substitution | Kind::OpenBrace | Kind::OpenBracket) {
            return Ok(None);
        }
        self.take();
        let written = span.of(self.text);
        Ok(Some(match kind {
            Kind::Text(_) if self.options.flux_variables && written.contains("${") => {
                Piece::Scalar(Value::Unknown)
            }
            Kind::Text(form) => Piece::Text(self.string(form, span)?),
            Kind::OpenBrace => Piece::Object(self.fields(Some(span), depth)?),
            Kind::OpenBracket => Piece::Array(self.elements(span, depth + 1)?),
            _ => {
                let name = written.trim_start_matches(['$', '{', '?']).trim_end_matches('}');
                self.substitutions.push(Substitution { name, is_optional: written.starts_with("${?"), span });
                Piece::Substitution(self.substitutions.len() - 1)
            }
        }))
    }

    fn elements(&mut self, open: Span, depth: usize) -> Result<Vec<Run<'t>>, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::new(ErrorKind::TooDeep, open));
        }
        let mut elements = Vec::new();
        while self.has_item(Some(open), Kind::CloseBracket, elements.is_empty())? {
            push_sparingly(&mut elements, self.value(depth)?);
        }
        Ok(elements)
    }

    fn string(&self, form: Form, span: Span) -> Result<Cow<'t, str>, Error> {
        let (written, dialect) = (span.of(self.text), self.options.dialect);
        match form {
            Form::Quoted => strings::decode_quoted(written, dialect),
            Form::Triple => strings::decode_triple(written, dialect),
            Form::Unquoted | Form::Unit | Form::Variable => Ok(Cow::Borrowed(written)),
        }
        .map_err(|kind| Error::new(kind, span))
    }
}

fn scalar(kind: Kind, written: &str) -> Option<Value> {
    match kind {
        Kind::True => Some(Value::Bool(true)),
        Kind::False => Some(Value::Bool(false)),
        Kind::Null => Some(Value::Null),
        Kind::Float => written.parse().ok().map(Value::Float),
        Kind::Integer => Some(written.parse().map(Value::Integer).unwrap_or_else(|_| {
            let sign = if written.starts_with('-') { "-" } else { "" };
            Value::BigInteger([sign, written.trim_start_matches(['+', '-', '0'])].concat().into())
        })),
        _ => None,
    }
}
