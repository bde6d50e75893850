//! The types that have no parts.

use super::units;
use crate::broker::schema::{Bounds, Kind, Words};
use crate::broker::{Builds, LONGEST_NAME, bind, releases};
use crate::hocon::Value;

/// The releases that read scalars alike, by what was new in the first of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Era {
    First,
    Conversions,
    SingleBytes,
    SecondLimiter,
}

const ERAS: [(Era, Builds); 4] = [
    (Era::SecondLimiter, releases::HAS_SECOND_LIMITER),
    (Era::SingleBytes, releases::READS_SINGLE_BYTES),
    (Era::Conversions, releases::CONVERTS_SCALARS),
    (Era::First, Builds::ALL),
];

/// Those of `builds` that refuse the value.
pub(in crate::broker) fn refusing(kind: Kind, bounds: &Bounds, value: &Value, mut builds: Builds) -> Builds {
    let mut refusing = Builds::NONE;
    for (era, since) in ERAS {
        if builds.meets(since) && !fits(kind, bounds, value, era) {
            refusing |= builds & since;
        }
        builds = builds - since;
    }
    refusing
}

fn fits(kind: Kind, bounds: &Bounds, value: &Value, era: Era) -> bool {
    let text = if let Value::String(text) = value { Some(text.as_str()) } else { None };
    let is_in_bounds =
        |number| bounds.min.is_none_or(|min| min <= number) && bounds.max.is_none_or(|max| number <= max);
    let lacks_unit =
        era == Era::First && text.is_some_and(|text| text.ends_with(|it: char| it.is_ascii_digit()));
    match kind {
        Kind::Boolean => matches!(value, Value::Bool(_)) || matches!(text, Some("true" | "false")),
        Kind::Integer if *bounds == Bounds::default() => units::integer(value).is_some(),
        Kind::Integer => units::erlang_integer(value).is_some_and(is_in_bounds),
        Kind::Float => units::float(value).is_some(),
        Kind::Number => units::number(value).is_some(),
        Kind::String | Kind::Secret => is_text(value),
        Kind::Atom => is_text(value) || matches!(value, Value::Bool(_)),
        // Some of these are lists of binaries underneath, which an array of strings is too.
        Kind::CommaList => is_text(value) || matches!(value, Value::Array(_)),
        Kind::DurationMs => !lacks_unit && units::milliseconds(value).is_some_and(is_in_bounds),
        Kind::DurationS => !lacks_unit && units::seconds(value).is_some_and(is_in_bounds),
        Kind::Bytesize => !lacks_unit && size(value, era).is_some_and(is_in_bounds),
        Kind::Percent => units::percent(value)
            .is_some_and(|fraction| fraction <= 1.0 || text.is_none() || era == Era::First),
        Kind::IpPort => bind::address_and_port(value)
            .is_some_and(|(_, port)| era == Era::First || u16::try_from(port).is_ok()),
        Kind::Rate | Kind::Burst | Kind::Capacity => is_limit(kind, value, era),
        Kind::Url => text.map_or(is_integer(value), is_url),
        Kind::Json => text.map_or(is_integer(value), |text| {
            serde_json::from_slice::<serde_json::Value>(text.as_bytes()).is_ok()
        }),
        Kind::Object => matches!(value, Value::Object(_)),
        Kind::StringObject => matches!(value, Value::Object(object)
            if object.iter().all(|(_, node)| matches!(node.value, Value::String(_) | Value::Unknown | Value::Null))),
    }
}

pub(super) fn is_integer(value: &Value) -> bool {
    matches!(value, Value::Integer(_) | Value::BigInteger(_))
}

/// To Erlang, an array of character codes is a string. In 5.0 only some string settings take an integer.
fn is_text(value: &Value) -> bool {
    match value {
        Value::Array(codes) => {
            codes.iter().all(|code| matches!(code.value, Value::Integer(0..) | Value::Unknown))
        }
        _ => matches!(value, Value::String(_)) || is_integer(value),
    }
}

fn size(value: &Value, era: Era) -> Option<i128> {
    let Value::String(text) = value else { return units::bytes(value) };
    let counts_single_bytes =
        text.strip_suffix(['b', 'B']).is_some_and(|it| it.ends_with(|it: char| it.is_ascii_digit()));
    if counts_single_bytes && era < Era::SingleBytes {
        return None;
    }
    if era > Era::First {
        return units::bytes(value);
    }
    // 5.0 skips whatever comes before the last digits, so its `1.5MB` is 5MB.
    let amount = text.trim_end_matches(char::is_alphabetic);
    let skipped = amount.trim_end_matches(|it: char| it.is_ascii_digit()).len();
    units::bytes(&Value::String(text[skipped..].into()))
}

fn is_limit(kind: Kind, value: &Value, era: Era) -> bool {
    let is_rate = kind == Kind::Rate;
    match value {
        Value::Float(_) => kind != Kind::Capacity && era < Era::SecondLimiter,
        Value::Integer(_) if era == Era::First && kind != Kind::Capacity => !is_rate,
        Value::Integer(amount) => *amount >= i64::from(is_rate),
        Value::BigInteger(_) => true,
        Value::String(text) if era == Era::SecondLimiter && text.trim().eq_ignore_ascii_case("infinity") => {
            is_rate
        }
        Value::String(text) if text.trim_end().ends_with("infinity") && era < Era::SecondLimiter => {
            kind != Kind::Capacity
        }
        Value::String(text) => units::rate(text).is_some_and(|rate| {
            let has_interval_it_needs = match rate.interval_ms {
                Some(0) => kind == Kind::Burst && era < Era::SecondLimiter,
                Some(_) => kind != Kind::Capacity,
                None => true,
            };
            has_interval_it_needs
                && !(is_rate && rate.is_zero)
                && (!rate.counts_single_bytes || era == Era::SecondLimiter)
        }),
        _ => false,
    }
}

/// The broker's parser is lenient: this refuses only what it surely does.
fn is_url(text: &str) -> bool {
    let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let port = authority.rsplit_once(':').and_then(|(_, port)| port.parse::<u64>().ok());
    ["http", "https", "coap", "coaps"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
        && !text.is_empty()
        && !text.starts_with(':')
        && !text.contains(' ')
        && !authority.contains(['{', '}'])
        && port.is_none_or(|port| u16::try_from(port).is_ok())
}

pub(super) fn is_one_of(words: Words, value: &Value) -> bool {
    let is_word = |text: &str| words.iter().any(|word| word == text);
    match value {
        Value::Bool(flag) => is_word(if *flag { "true" } else { "false" }),
        Value::String(text) if is_word(text) => true,
        Value::String(text) if text.starts_with(|c: char| c.is_ascii_alphabetic()) => false,
        _ => units::integer(value).is_some_and(|number| is_word(&number.to_string())),
    }
}

/// The rule for the names of listeners, zones, connectors and the like.
pub(super) fn is_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|it: char| it.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}
