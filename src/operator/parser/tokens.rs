//! Splits a text by the lexical rules of Go source, which is what the operator's parser does.
//!
//! `#` means nothing to those rules, so the words of a `#` comment are tokens like any others, and a `//`, a `/*` or
//! a backtick among them reaches past the end of the line.

use crate::report::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    End,
    /// Letters, digits, `_` and `-`: so `-1` is a word.
    Word,
    Integer,
    Float,
    Quoted,
    /// One character, or a Go literal in single quotes or backticks.
    Symbol,
    /// What is left in hand after a triple-quoted string: it has no text and lies on no line.
    Spent,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
    /// From 1.
    pub line: usize,
}

impl Token<'_> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }
}

pub(super) struct Tokens<'t> {
    pub text: &'t str,
    pub current: Token<'t>,
    /// Where the token before the current one ended.
    pub previous_end: usize,
    at: usize,
    line: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Self {
        let at = text.len() - text.strip_prefix('\u{FEFF}').unwrap_or(text).len();
        let current = Token { kind: Kind::Spent, text: "", start: at, line: 0 };
        let mut tokens = Self { text, current, previous_end: at, at, line: 1 };
        tokens.advance();
        tokens
    }

    /// The byte straight after the current token.
    pub fn following(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.current.text == text
    }

    /// Moves past the current token if it is this one.
    #[inline]
    pub fn skip(&mut self, text: &str) -> bool {
        let matches = self.is(text);
        if matches {
            self.advance();
        }
        matches
    }

    pub fn advance(&mut self) {
        self.previous_end = self.at;
        self.pass(blank_length(&self.text[self.at..]));
        let (start, line) = (self.at, self.line);
        let (kind, length) = next_token(&self.text[start..]);
        self.current = Token { kind, text: self.pass(length), start, line };
    }

    /// Whether the current token is a word that only a dot parts from the next word.
    pub fn is_word_before_word(&self) -> bool {
        self.current.kind == Kind::Word
            && matches!(self.text.as_bytes()[self.at..], [b'.', letter, ..] if letter.is_ascii_alphabetic())
    }

    /// Moves on to that next word.
    pub fn advance_past_dot(&mut self) {
        let start = self.at + 1;
        (self.previous_end, self.at) = (start, start + word_length(&self.text[start..]));
        (self.current.start, self.current.text) = (start, &self.text[start..self.at]);
    }

    /// Reads the body of the string that the current `""` and the quote after it open.
    pub fn triple_quoted(&mut self) -> Option<&'t str> {
        let rest = self.text.get(self.at + 1..)?;
        let close = rest.find("\"\"\"")?;
        let length = close + rest[close..].bytes().take_while(|&byte| byte == b'"').count();
        self.pass(1 + length);
        self.previous_end = self.at;
        self.current = Token { kind: Kind::Spent, text: "", start: self.at, line: 0 };
        Some(&rest[..length - 3])
    }

    fn pass(&mut self, length: usize) -> &'t str {
        let passed = &self.text[self.at..self.at + length];
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.at += length;
        passed
    }
}

/// White space and Go's own comments.
fn blank_length(text: &str) -> usize {
    let mut at = 0;
    loop {
        at += match &text.as_bytes()[at..] {
            [b' ' | b'\t' | b'\n' | b'\r', ..] => 1,
            [b'/', b'/', ..] => text[at..].find('\n').unwrap_or(text.len() - at),
            [b'/', b'*', ..] => text[at + 2..].find("*/").map_or(text.len() - at, |end| end + 4),
            _ => return at,
        };
    }
}

fn next_token(rest: &str) -> (Kind, usize) {
    let Some(first) = rest.chars().next() else { return (Kind::End, 0) };
    match rest.as_bytes() {
        bytes @ ([b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => number(bytes),
        bytes @ [b'"', ..] => (Kind::Quoted, literal_length(bytes, b'"')),
        bytes @ [b'\'', ..] => (Kind::Symbol, literal_length(bytes, b'\'')),
        [b'`', ..] => (Kind::Symbol, rest[1..].find('`').map_or(rest.len(), |end| end + 2)),
        _ if is_in_word(first) => (Kind::Word, word_length(rest)),
        _ => (Kind::Symbol, first.len_utf8()),
    }
}

#[inline]
fn is_in_word(character: char) -> bool {
    character.is_alphabetic() || matches!(character, '0'..='9' | '_' | '-')
}

fn word_length(rest: &str) -> usize {
    let ascii = rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    rest[ascii..].find(|c| !is_in_word(c)).map_or(rest.len(), |end| ascii + end)
}

/// A literal that is not closed takes in the line end.
fn literal_length(bytes: &[u8], quote: u8) -> usize {
    let mut at = 1;
    loop {
        at += match bytes[at..] {
            [] => return at,
            [b'\\', escaped, ..] if escaped == quote || escaped == b'\\' => 2,
            [byte, ..] if byte == quote || byte == b'\n' => return at + 1,
            _ => 1,
        };
    }
}

/// Go's numbers may have a base, underscores, a point with no digit after it and an exponent with none.
fn number(bytes: &[u8]) -> (Kind, usize) {
    let letter = |at: usize| bytes.get(at).map(u8::to_ascii_lowercase);
    let base = letter(1).filter(|base| bytes[0] == b'0' && b"xob".contains(base));
    let after_digits = |at: usize, is_hex: bool| {
        let is_digit = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'_') || is_hex && byte.is_ascii_hexdigit();
        at + bytes[at..].iter().take_while(is_digit).count()
    };
    let whole = after_digits(if base.is_some() { 2 } else { 0 }, base == Some(b'x'));
    let mut end = whole;
    if letter(end) == Some(b'.') {
        end = after_digits(end + 1, base == Some(b'x'));
    }
    if matches!(letter(end), Some(b'e' | b'p')) {
        end = after_digits(end + 1 + usize::from(matches!(letter(end + 1), Some(b'+' | b'-'))), false);
    }
    (if end == whole { Kind::Integer } else { Kind::Float }, end)
}
