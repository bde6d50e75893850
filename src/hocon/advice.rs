//! Works out what the author of a line that does not parse most likely meant.

use super::{Dialect, Error, ErrorKind, Outline};
use crate::report::{Shown, Span};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Advice {
    Quote(Unquoted, Span),
    DoubleQuotes,
    HashComments,
    NoAppend,
    NoSemicolon,
    RenderTemplate,
    NotYaml,
    ExtraBrace,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unquoted {
    Address,
    Path,
    Quantity,
    Other,
}

impl Advice {
    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Quote(Unquoted::Address, _) => "quote the address, as in \"0.0.0.0:1883\"",
            Self::Quote(Unquoted::Path, _) => "quote the path, as in \"/etc/certs/tls.crt\"",
            Self::Quote(Unquoted::Quantity, _) => {
                "quote the value, or write a whole number with one of KB, MB, GB, ms, s, m, h, d and %"
            }
            Self::Quote(Unquoted::Other, _) => "put the value in double quotes",
            Self::DoubleQuotes => "use double quotes: no other kind makes a string",
            Self::HashComments => "start comments with `#` or `//`",
            Self::NoAppend => "EMQX has no `+=`: write the whole array",
            Self::NoSemicolon => "drop the semicolon",
            Self::RenderTemplate => "render the template before applying it",
            Self::ExtraBrace => "this brace opens a block without a key: remove it, or put a key before it",
            Self::NotYaml => "this is HOCON, not YAML: write lists as `[a, b]` and blocks in braces",
        }
    }
}

pub(super) fn add(mut error: Error, text: &str, dialect: Dialect) -> Error {
    use ErrorKind::{ExpectedKey, ExpectedSeparator, ExpectedValue, IllegalCharacter};
    let at = error.span.start();
    if let ErrorKind::Unresolved { name } = &mut error.kind {
        *name = name.take().and_then(|name| Shown::stray_key(&name, text, Some(error.span)));
    }
    if error.kind == ErrorKind::Unclosed {
        error.cause = Outline::of(text, dialect).and_then(|it| it.first_closed_too_far_left());
    }
    let Some((before, rest)) = text.split_at_checked(at) else { return error };
    if !matches!(error.kind, IllegalCharacter | ExpectedKey | ExpectedValue | ExpectedSeparator) {
        return error;
    }
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = at + rest.find(['\n', '\r']).unwrap_or(rest.len());
    if let Some(key) = key_without_value(before)
        .filter(|_| error.kind == ExpectedValue && line_start > 0 && before[line_start..].trim().is_empty())
    {
        return Error { cause: Some(key), key: Some(key), ..error };
    }
    let assignment = assignment(text, Span::new(line_start, line_end));
    error.key = assignment.map(|(key, _)| key);
    error.advice = for_character(&before[line_start..], &text[at..line_end]).or_else(|| {
        let (_, value) = assignment.filter(|(_, value)| value.range().contains(&at))?;
        Some(Advice::Quote(classify(value.of(text))?, value))
    });
    error
}

/// The key that starts the last line, if nothing follows its `=`. The parser goes on to the next line for a value, and fails there.
fn key_without_value(before: &str) -> Option<Span> {
    let start = before.trim_end().strip_suffix(['=', ':'])?.trim_end();
    // A word further along the line may be the tail of a password that ends in `=`.
    let key = start.rsplit('\n').next().map(str::trim_start).filter(|key| is_key(key))?;
    Some(Span::new(start.len() - key.len(), start.len()))
}

fn is_key(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
}

fn for_character(before: &str, rest: &str) -> Option<Advice> {
    let starts_word = !before.ends_with(|c: char| c.is_alphanumeric());
    match rest.trim_end() {
        _ if rest.starts_with("{{") || before.contains("{{") => Some(Advice::RenderTemplate),
        _ if starts_word && rest.starts_with(['\'', '`', '‘', '“', '”']) => Some(Advice::DoubleQuotes),
        _ if rest.starts_with("/*") || rest.starts_with("%%") => Some(Advice::HashComments),
        _ if rest.starts_with("+=") => Some(Advice::NoAppend),
        _ if rest.starts_with("- ") && before.trim().is_empty() => Some(Advice::NotYaml),
        _ if rest.starts_with('{') && before.trim().is_empty() => Some(Advice::ExtraBrace),
        ";" => Some(Advice::NoSemicolon),
        _ => None,
    }
}

/// The key and the value of a line of the form `key = value`, without a comma or comment after it.
fn assignment(text: &str, line: Span) -> Option<(Span, Span)> {
    let (key, value) = line.of(text).split_once(['=', ':'])?;
    let name = key.trim();
    if !is_key(name) {
        return None;
    }
    let key_start = line.start() + key.len() - key.trim_start().len();
    let value_start = line.end() - value.trim_start().len();
    let value = value.trim_start();
    let value = value.split(" #").next()?.split(" //").next()?.trim_end().trim_end_matches(',');
    // `abc==` on a line of its own is more likely a piece of base64 than a key.
    (!value.is_empty() && !value.starts_with('=')).then(|| {
        (Span::new(key_start, key_start + name.len()), Span::new(value_start, value_start + value.len()))
    })
}

/// What kind of value this is, if it is plainly one word that only lacks its quotes.
fn classify(value: &str) -> Option<Unquoted> {
    if value.contains(|c: char| c.is_whitespace() || "\"'{}".contains(c))
        || value.starts_with('[') && value.ends_with(']')
    {
        return None;
    }
    let has_port = value.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    Some(match value {
        _ if has_port || value.contains("://") || value.parse::<std::net::IpAddr>().is_ok() => {
            Unquoted::Address
        }
        _ if value.starts_with(|c: char| c.is_ascii_digit()) => Unquoted::Quantity,
        _ if value.contains('/') => Unquoted::Path,
        _ => Unquoted::Other,
    })
}
