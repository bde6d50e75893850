//! Splits a text into tokens. The longest match wins, as in the broker's scanner.

use super::{Error, ErrorKind, Options, Route, strings};
use crate::report::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    Comma,
    True,
    False,
    Null,
    Include,
    /// `required("...")`
    Required,
    Integer,
    Float,
    Substitution,
    Text(Form),
    /// Text that stands straight before `:`, `=` or `{`.
    Key(Form),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Unquoted,
    /// A number with a unit, such as `10MB`.
    Unit,
    Quoted,
    Triple,
    /// A word with a Flux variable in it.
    Variable,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The tokens that the parser sees: no comments, line ends, `:` or `=`.
pub(super) fn scan(text: &str, options: Options) -> Result<Vec<Token>, Error> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len().min(4096) / 8 + 2);
    let skips_mark = options.route == Route::File && text.starts_with(BYTE_ORDER_MARK);
    let mut at = if skips_mark { BYTE_ORDER_MARK.len() } else { 0 };
    // In `[1,=]` the comma is not trailing, although the `=` leaves no token.
    let mut after_separator = false;
    loop {
        at += ignored_length(&text.as_bytes()[at..]);
        let rest = &text[at..];
        match rest.as_bytes().first() {
            None => return Ok(tokens),
            Some(b':' | b'=') => {
                mark_key(&mut tokens);
                after_separator = true;
                at += 1;
                continue;
            }
            Some(_) => {}
        }
        let (kind, length) = next_token(rest, options).map_err(|kind| {
            Error::new(kind, Span::new(at, at + rest.chars().next().map_or(0, char::len_utf8)))
        })?;
        if kind == Kind::OpenBrace {
            mark_key(&mut tokens);
        }
        if options.route == Route::Api && !after_separator {
            tokens.pop_if(|last| is_trailing_comma(*last, kind));
        }
        tokens.push(Token { kind, span: Span::new(at, at + length) });
        after_separator = false;
        at += length;
    }
}

fn is_trailing_comma(token: Token, next: Kind) -> bool {
    token.kind == Kind::Comma && matches!(next, Kind::CloseBrace | Kind::CloseBracket)
}

fn mark_key(tokens: &mut [Token]) {
    if let Some(last) = tokens.last_mut()
        && let Kind::Text(form) = last.kind
    {
        last.kind = Kind::Key(form);
    }
}

fn ignored_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match &bytes[at..] {
            [b' ' | b'\t' | b'\n' | b'\r' | 0x0B | 0x0C, ..] => 1,
            [0xC2, 0xA0, ..] => 2,
            rest @ ([b'#', ..] | [b'/', b'/', ..]) => {
                (0..rest.len()).find(|&end| strings::starts_with_line_end(&rest[end..])).unwrap_or(rest.len())
            }
            rest if strings::starts_with_line_end(rest) => 3,
            _ => return at,
        };
    }
}

fn next_token(rest: &str, options: Options) -> Result<(Kind, usize), ErrorKind> {
    let bytes = rest.as_bytes();
    if options.flux_variables
        && let Some(length) = flux_word_length(bytes)
    {
        return Ok((Kind::Text(Form::Variable), length));
    }
    match bytes {
        [b'{', ..] => Ok((Kind::OpenBrace, 1)),
        [b'}', ..] => Ok((Kind::CloseBrace, 1)),
        [b'[', ..] => Ok((Kind::OpenBracket, 1)),
        [b']', ..] => Ok((Kind::CloseBracket, 1)),
        [b',', ..] => Ok((Kind::Comma, 1)),
        [b'"', ..] => strings::triple_length(bytes, options.dialect)
            .map(|length| (Kind::Text(Form::Triple), length))
            .or_else(|| strings::quoted_length(bytes).map(|length| (Kind::Text(Form::Quoted), length)))
            .ok_or(ErrorKind::UnclosedString),
        [b'$', ..] => substitution_length(bytes)
            .map(|length| (Kind::Substitution, length))
            .ok_or(ErrorKind::IllegalCharacter),
        [first, ..] if first.is_ascii_alphabetic() => Ok(word(bytes)),
        _ => number(rest),
    }
}

fn unquoted_length(bytes: &[u8]) -> usize {
    if !bytes.first().is_some_and(u8::is_ascii_alphabetic) {
        return 0;
    }
    let continues =
        |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'@' | b'%' | b'|' | b'-');
    bytes.iter().take_while(continues).count()
}

/// Whether a text is one unquoted word, which every dialect reads as that very string.
pub(crate) fn is_bare_word(text: &str) -> bool {
    !text.is_empty() && word(text.as_bytes()) == (Kind::Text(Form::Unquoted), text.len())
}

fn word(bytes: &[u8]) -> (Kind, usize) {
    const REQUIRED: &[u8] = b"required(";
    if let Some(argument) = bytes.strip_prefix(REQUIRED)
        && let Some(length) = strings::quoted_length(argument)
        && argument.get(length) == Some(&b')')
    {
        return (Kind::Required, REQUIRED.len() + length + 1);
    }
    let length = unquoted_length(bytes);
    let kind = match &bytes[..length] {
        b"true" => Kind::True,
        b"false" => Kind::False,
        b"null" => Kind::Null,
        b"include" => Kind::Include,
        _ => Kind::Text(Form::Unquoted),
    };
    (kind, length)
}

fn substitution_length(bytes: &[u8]) -> Option<usize> {
    let name = bytes.strip_prefix(b"${?").or_else(|| bytes.strip_prefix(b"${"))?;
    let length = unquoted_length(name);
    (length > 0 && name.get(length) == Some(&b'}')).then_some(bytes.len() - name.len() + length + 1)
}

fn number(rest: &str) -> Result<(Kind, usize), ErrorKind> {
    let bytes = rest.as_bytes();
    let sign = |at: usize| usize::from(matches!(bytes.get(at), Some(b'+' | b'-')));
    let digits = |at: usize| bytes.iter().skip(at).take_while(|byte| byte.is_ascii_digit()).count();
    let whole = digits(sign(0));
    let mut end = sign(0) + whole;
    if bytes.get(end) == Some(&b'.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
        let exponent = end + 1 + sign(end + 1);
        if whole > 0 && matches!(bytes.get(end), Some(b'e' | b'E')) && digits(exponent) > 0 {
            end = exponent + digits(exponent);
        }
        let is_readable = (whole > 0 || sign(0) == 0) && rest[..end].parse().is_ok_and(f64::is_finite);
        return if is_readable { Ok((Kind::Float, end)) } else { Err(ErrorKind::BadFloat) };
    }
    if whole == 0 {
        return Err(ErrorKind::IllegalCharacter);
    }
    const UNITS: [&str; 17] =
        ["kb", "KB", "mb", "MB", "gb", "GB", "ms", "MS", "%", "d", "D", "h", "H", "m", "M", "s", "S"];
    let unit = UNITS.iter().find(|unit| sign(0) == 0 && rest[end..].starts_with(**unit));
    Ok(unit.map_or((Kind::Integer, end), |unit| (Kind::Text(Form::Unit), end + unit.len())))
}

/// The length of a word such as `${HOST}:1883` or `${SIZE:=1}MB`, which Flux will rewrite.
fn flux_word_length(bytes: &[u8]) -> Option<usize> {
    // The bound keeps a long run of short tokens linear.
    const LONGEST_PREFIX: usize = 256;
    let ends_word = |byte: &u8| byte.is_ascii_whitespace() || b"{}[],=\"#".contains(byte);
    let prefix = bytes
        .iter()
        .take(LONGEST_PREFIX)
        .take_while(|&byte| !ends_word(byte) && !b"$:".contains(byte))
        .count();
    let mut at = prefix;
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        at += match rest {
            [b'$', b'{', ..] | [b'$', b'$', b'{', ..] => rest.iter().position(|&byte| byte == b'}')? + 1,
            [byte, ..] if at > prefix && !ends_word(byte) => 1,
            _ => break,
        };
    }
    (at > prefix).then_some(at)
}
