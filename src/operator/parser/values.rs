//! The operator's grammar for single values: numbers, durations, strings and substitutions.

use std::borrow::Cow;

use super::failure::{Cause, Stop};
use super::reader::Reader;
use super::tokens::{Kind, Token};
use super::tree::{Entry, Item, Number, Reference};
use super::{Library, duration};
use crate::report::Span;

/// Whether a token has a character that may not stand outside double quotes.
pub(super) fn is_reserved(token: &str) -> bool {
    token.bytes().any(|byte| b"$\"{}[]:=,+#`^?!@*&\\()".contains(&byte))
}

pub(super) fn keyword(word: &str) -> Option<&'static str> {
    match word {
        "true" | "yes" | "on" => Some("true"),
        "false" | "no" | "off" => Some("false"),
        "null" => Some("null"),
        _ => None,
    }
}

impl<'t> Reader<'t> {
    pub fn value(&mut self) -> Result<Entry<'t>, Stop> {
        if self.tokens.is("#") {
            self.comment();
        }
        let start = self.tokens.current.start;
        let item = self.item()?;
        let span = Span::new(start, self.tokens.previous_end.max(start));
        Ok(Entry { item, key: span, value: span })
    }

    fn item(&mut self) -> Result<Item<'t>, Stop> {
        let Token { kind, text, .. } = self.tokens.current;
        let item = match kind {
            Kind::Integer => {
                let integer = text.parse().map_err(|_| self.fail(Cause::BadValue))?;
                return self.quantity(Item::Integer(Number(integer)), integer);
            }
            Kind::Float if text.contains(['_', 'x', 'X']) => return Err(Stop::Unsure),
            Kind::Float if let Some(float) = text.parse().ok().filter(|float: &f64| float.is_finite()) => {
                return self.quantity(Item::Float(Number(float)), float as i64);
            }
            Kind::Quoted if self.opens_triple_quotes() => {
                let unclosed = self.fail(Cause::BadValue);
                return self.tokens.triple_quoted().map(|body| Item::Text(body.into())).ok_or(unclosed);
            }
            Kind::Quoted | Kind::Spent => Item::Text(text.trim_matches('"').into()),
            Kind::Word => keyword(text).map_or(Item::Text(text.into()), Item::Keyword),
            _ if text == "{" => return self.object(false),
            _ if text == "[" => return self.array(),
            _ if self.opens_reference() => return self.reference(),
            _ if self.library == Library::V1_2_15 && !is_reserved(text) => Item::Text(text.into()),
            _ => return Err(self.fail(Cause::BadValue)),
        };
        self.tokens.advance();
        Ok(item)
    }

    /// A number, or a duration if the name of a unit follows: even on a later line, unless the number ends its own.
    fn quantity(&mut self, number: Item<'t>, whole: i64) -> Result<Item<'t>, Stop> {
        let ends_line = self.tokens.following() == Some(b'\n');
        self.tokens.advance();
        let Some(unit) = duration::unit(self.tokens.current.text).filter(|_| !ends_line) else {
            return Ok(number);
        };
        self.tokens.advance();
        whole
            .checked_mul(unit)
            .filter(|&total| total < i64::MAX)
            .map(Number)
            .map(Item::Nanoseconds)
            .ok_or(Stop::Unsure)
    }

    /// Adds the token in hand to a value, if both are of a kind that can be joined.
    pub fn join(&mut self, entry: &mut Entry<'t>) -> Result<bool, Stop> {
        let Token { kind, text, start, .. } = self.tokens.current;
        let takes_pieces = entry.item.takes_pieces()
            || self.library == Library::V1_2_15 && matches!(entry.item, Item::Integer(_));
        let is_piece = || {
            self.opens_reference()
                || !is_reserved(text)
                || kind == Kind::Quoted && !self.opens_triple_quotes()
        };
        if !(takes_pieces && is_piece()) {
            return Ok(false);
        }
        let gap = gap(Span::new(self.tokens.previous_end, start).of(self.tokens.text))?;
        let piece = self.value()?;
        let mut pieces = match entry.item.take() {
            Item::Joined(pieces) => pieces,
            first => vec![first],
        };
        pieces.extend([Item::Text(gap), piece.item]);
        entry.item = Item::Joined(pieces);
        entry.value = entry.value.to(piece.value);
        Ok(true)
    }

    fn opens_triple_quotes(&self) -> bool {
        self.tokens.is("\"\"") && self.tokens.following() == Some(b'"')
    }

    fn opens_reference(&self) -> bool {
        self.tokens.is("$") && self.tokens.following() == Some(b'{')
    }

    fn reference(&mut self) -> Result<Item<'t>, Stop> {
        let dollar = self.tokens.current.span();
        self.tokens.advance();
        self.tokens.advance();
        let is_optional = self.tokens.skip("?");
        if matches!(self.tokens.current.text, "}" | "." | "#") || self.tokens.following().is_none() {
            return Err(self.fail(Cause::BadValue));
        }
        let mut path = String::new();
        loop {
            let previous = self.tokens.current.text;
            path.push_str(previous);
            self.tokens.advance();
            match self.tokens.current.text {
                "" => return Err(Cause::EndlessSubstitution.at(dollar).into()),
                "." | "}" if previous == "." => return Err(self.fail(Cause::BadValue)),
                "}" => break,
                text if text.len() == 1 && is_reserved(text) => return Err(self.fail(Cause::BadValue)),
                _ => {}
            }
        }
        let span = dollar.to(self.tokens.current.span());
        self.tokens.advance();
        self.has_references = true;
        Ok(Item::Reference(Box::new(Reference { path, is_optional, span, fallback: None })))
    }
}

/// What is kept of the white space between two pieces: each space and tab, as a Go string literal.
fn gap(between: &str) -> Result<Cow<'static, str>, Stop> {
    let literal = |byte: u8| match byte {
        b' ' => Ok("\" \""),
        b'\t' => Ok("\"\\t\""),
        b'\n' | b'\r' => Ok(""),
        _ => Err(Stop::Unsure),
    };
    between.bytes().map(literal).collect::<Result<String, _>>().map(Cow::Owned)
}
