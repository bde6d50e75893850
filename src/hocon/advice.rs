//! Works out what the author of a line that does not parse most likely meant.

use super::{Error, ErrorKind};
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
            Self::NotYaml => "this is HOCON, not YAML: write lists as `[a, b]` and blocks in braces",
        }
    }
}

pub(super) fn add(mut error: Error, text: &str) -> Error {
    use ErrorKind::{ExpectedKey, ExpectedSeparator, ExpectedValue, IllegalCharacter};
    let at = error.span.start();
    if let ErrorKind::Unresolved { name } = &mut error.kind {
        *name = name.take().and_then(|name| Shown::stray_key(&name, text, Some(error.span)));
    }
    let Some((before, rest)) = text.split_at_checked(at) else { return error };
    if !matches!(error.kind, IllegalCharacter | ExpectedKey | ExpectedValue | ExpectedSeparator) {
        return error;
    }
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = at + rest.find(['\n', '\r']).unwrap_or(rest.len());
    let assignment = assignment(text, Span::new(line_start, line_end));
    error.key = assignment.map(|(key, _)| key);
    error.advice = for_character(&before[line_start..], &text[at..line_end]).or_else(|| {
        let (_, value) = assignment.filter(|(_, value)| value.range().contains(&at))?;
        Some(Advice::Quote(classify(value.of(text))?, value))
    });
    error
}

fn for_character(before: &str, rest: &str) -> Option<Advice> {
    let starts_word = !before.ends_with(|c: char| c.is_alphanumeric());
    match rest.trim_end() {
        _ if rest.starts_with("{{") || before.contains("{{") => Some(Advice::RenderTemplate),
        _ if starts_word && rest.starts_with(['\'', '`', '‘', '“', '”']) => Some(Advice::DoubleQuotes),
        _ if rest.starts_with("/*") || rest.starts_with("%%") => Some(Advice::HashComments),
        _ if rest.starts_with("+=") => Some(Advice::NoAppend),
        _ if rest.starts_with("- ") && before.trim().is_empty() => Some(Advice::NotYaml),
        ";" => Some(Advice::NoSemicolon),
        _ => None,
    }
}

/// The key and the value of a line of the form `key = value`, without a comma or comment after it.
fn assignment(text: &str, line: Span) -> Option<(Span, Span)> {
    let (key, value) = line.of(text).split_once(['=', ':'])?;
    let name = key.trim();
    let is_key_character = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_key_character) {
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
