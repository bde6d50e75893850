//! Where quoted strings end, and what they hold.

use std::borrow::Cow;

use super::{Dialect, ErrorKind};

const TRIPLE: &str = "\"\"\"";

/// LF, CR, U+2028 or U+2029.
pub(super) fn starts_with_line_end(bytes: &[u8]) -> bool {
    matches!(bytes, [b'\n' | b'\r', ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..])
}

/// A string runs to the first quote on its line with no backslash before it, or failing that to the last quote.
pub(super) fn quoted_length(bytes: &[u8]) -> Option<usize> {
    if bytes.first() != Some(&b'"') {
        return None;
    }
    let mut length = None;
    for at in (1..bytes.len()).take_while(|&at| !starts_with_line_end(&bytes[at..])) {
        if bytes[at] == b'"' {
            length = Some(at + 1);
            if bytes[at - 1] != b'\\' {
                break;
            }
        }
    }
    length
}

pub(super) fn triple_length(bytes: &[u8], dialect: Dialect) -> Option<usize> {
    let body = bytes.strip_prefix(TRIPLE.as_bytes())?;
    // Older scanners may read `\"` as one character or as two, and take the reading that goes furthest.
    // Bit n of `runs` is set while some reading has just seen n quotes in a row.
    let (mut runs, mut may_escape, mut length) = (1_u8, false, None);
    for (at, &byte) in body.iter().enumerate() {
        let next = if byte == b'"' { runs << 1 | u8::from(may_escape) } else { 1 };
        may_escape = byte == b'\\' && runs & 1 == 1 && !dialect.backslash_cannot_hold_triple_open;
        if next & 0b1000 != 0 {
            length = Some(TRIPLE.len() + at + 1);
        }
        runs = next & 0b111;
        if runs == 0 {
            break;
        }
    }
    length
}

pub(super) fn decode_quoted(token: &str, dialect: Dialect) -> Result<Cow<'_, str>, ErrorKind> {
    unescape(&token[1..token.len() - 1], dialect)
}

pub(super) fn decode_triple(token: &str, dialect: Dialect) -> Result<Cow<'_, str>, ErrorKind> {
    let body = &token[TRIPLE.len()..token.len() - TRIPLE.len()];
    if !dialect.raw_triple_quotes {
        return unescape(strip_quotes_alternately(body), dialect);
    }
    if body.ends_with("\\\"") {
        return Err(ErrorKind::UnclosedString);
    }
    let indented = body.strip_prefix("~\n").or_else(|| body.strip_prefix("~\r\n"));
    Ok(indented.map_or(Cow::Borrowed(body), |lines| Cow::Owned(unindent(lines))))
}

/// Before 5.6 the parser went on taking quotes off each end in turn until it met something else.
fn strip_quotes_alternately(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix('"') {
        match rest.strip_suffix('"') {
            Some(inner) => text = inner,
            None => return rest,
        }
    }
    text
}

fn unindent(body: &str) -> String {
    let body = body.strip_suffix('~').unwrap_or(body);
    let indent_of =
        |line: &str| (!matches!(line, "" | "\r")).then(|| line.len() - line.trim_start_matches(' ').len());
    let indent = match body.rsplit_once('\n') {
        None => indent_of(body).unwrap_or(0),
        Some((earlier, last)) => {
            let smallest = earlier.split('\n').filter_map(indent_of).min().unwrap_or(0);
            // A last line of spaces only places the closing quotes.
            indent_of(last)
                .filter(|&spaces| spaces < last.len())
                .map_or(smallest, |spaces| spaces.min(smallest))
        }
    };
    let lines: Vec<&str> =
        body.split('\n').map(|line| &line[indent_of(line).unwrap_or(0).min(indent)..]).collect();
    lines.join("\n")
}

fn unescape(body: &str, dialect: Dialect) -> Result<Cow<'_, str>, ErrorKind> {
    if !body.contains('\\') {
        return Ok(Cow::Borrowed(body));
    }
    let mut decoded = String::with_capacity(body.len());
    let mut rest = body;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (character, length) = match escape.as_bytes().first() {
            Some(b'\\') => ('\\', 1),
            Some(b'"') => ('"', 1),
            Some(b'n') => ('\n', 1),
            Some(b't') => ('\t', 1),
            Some(b'r') => ('\r', 1),
            Some(b'b') => ('\u{8}', 1),
            Some(b'f') => ('\u{c}', 1),
            Some(b'u') if dialect.decodes_unicode_escapes => {
                unicode_escape(escape).ok_or(ErrorKind::BadUnicodeEscape)?
            }
            _ => ('\\', 0),
        };
        decoded.push_str(plain);
        decoded.push(character);
        rest = &escape[length..];
    }
    decoded.push_str(rest);
    Ok(Cow::Owned(decoded))
}

/// The character and the length of `uXXXX`, or of a surrogate pair `uXXXX\uXXXX`.
fn unicode_escape(escape: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits =
            escape.get(at..at + 4).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        u16::from_str_radix(digits, 16).ok()
    };
    let second = unit(7).filter(|_| escape.get(5..7) == Some("\\u"));
    let character = char::decode_utf16([unit(1)?].into_iter().chain(second)).next()?.ok()?;
    Some((character, if character.len_utf16() == 1 { 5 } else { 11 }))
}

/// A string as every dialect reads it back. `None` if it ends in a backslash, which would hold the string open.
pub(crate) fn quote(text: &str) -> Option<String> {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r");
    (!text.ends_with('\\') && !text.contains(['\u{2028}', '\u{2029}'])).then(|| format!("\"{escaped}\""))
}
