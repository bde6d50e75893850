//! Numbers, and the strings that stand for them.

use crate::hocon::Value;

const KIB: i128 = 1 << 10;
pub(super) const MIB: i128 = 1 << 20;
pub(super) const GIB: i128 = 1 << 30;

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Decimal digits with an optional sign. Erlang's integers have no limit, so ours saturate.
fn decimal(text: &str) -> Option<i128> {
    signed(text, &|digits| unsigned(digits, 10))
}

fn signed(text: &str, read: &dyn Fn(&str) -> Option<i128>) -> Option<i128> {
    match text.strip_prefix('-') {
        Some(digits) => read(digits).map(|number| -number),
        None => read(text.strip_prefix('+').unwrap_or(text)),
    }
}

fn unsigned(digits: &str, radix: u32) -> Option<i128> {
    let push = |number: i128, digit: char| {
        Some(number.saturating_mul(radix.into()).saturating_add(digit.to_digit(radix)?.into()))
    };
    digits.chars().try_fold(0, push).filter(|_| !digits.is_empty())
}

pub(super) fn integer(value: &Value) -> Option<i128> {
    match value {
        Value::Integer(number) => Some((*number).into()),
        Value::BigInteger(digits) => decimal(digits),
        Value::String(text) => decimal(text.trim()),
        _ => None,
    }
}

/// A quoted integer read as Erlang source: `1_000`, `16#10`, and `80%`, where a comment begins.
pub(super) fn erlang_integer(value: &Value) -> Option<i128> {
    let Value::String(text) = value else { return integer(value) };
    signed(text.split('%').next()?.trim(), &|term| {
        let is_grouped = term.split('_').all(|group| !group.is_empty());
        let term = is_grouped.then(|| term.replace('_', ""))?;
        let (radix, digits) = term.split_once('#').unwrap_or(("10", &term));
        unsigned(digits, radix.parse().ok().filter(|radix| (2..=36).contains(radix))?)
    })
}

/// A float has digits on both sides of its point.
pub(super) fn float(value: &Value) -> Option<f64> {
    match value {
        Value::Float(number) => Some(*number),
        Value::String(text) => {
            let (whole, fraction) = text.trim().split_once('.')?;
            decimal(whole).filter(|_| fraction.starts_with(|it: char| it.is_ascii_digit()))?;
            text.trim().parse().ok()
        }
        _ => None,
    }
}

pub(super) fn number(value: &Value) -> Option<f64> {
    float(value).or_else(|| Some(integer(value)? as f64))
}

/// An integer, which the broker does not trim here.
pub(super) fn bare(value: &Value) -> Option<i128> {
    if let Value::String(text) = value { decimal(text) } else { integer(value) }
}

/// `1h30m` and the like, in milliseconds.
pub(super) fn duration_with_units(text: &str) -> Option<i128> {
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut rest = text.strip_suffix('\n').unwrap_or(text);
    let mut total = 0.0;
    loop {
        let (amount, after) = rest.split_at(rest.find(|it| !is_numeric(it))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let milliseconds = match unit {
            "ms" | "MS" => 1.0,
            "s" | "S" => 1e3,
            "m" | "M" => 60e3,
            "h" | "H" => 3_600e3,
            "d" | "D" => 86_400e3,
            "w" | "W" => 604_800e3,
            "f" | "F" => 1_209_600e3,
            _ => return None,
        };
        total += amount.parse::<f64>().ok()? * milliseconds;
        if after.is_empty() {
            return Some((total + 0.5) as i128);
        }
        rest = after;
    }
}

pub(super) fn milliseconds(value: &Value) -> Option<i128> {
    bare(value).or_else(|| duration_with_units(text(value)?))
}

/// Rounded up.
pub(super) fn seconds(value: &Value) -> Option<i128> {
    bare(value).or_else(|| Some(duration_with_units(text(value)?)?.saturating_add(999) / 1000))
}

/// The size that a value stands for, in the newest notation.
pub(crate) fn bytes(value: &Value) -> Option<i128> {
    bare(value).or_else(|| {
        let text = text(value)?;
        let (digits, unit) = split_digits(text.strip_suffix('\n').unwrap_or(text).trim_start_matches(' '));
        let scale = match unit {
            "b" | "B" => 1,
            "kb" | "KB" => KIB,
            "mb" | "MB" => MIB,
            "gb" | "GB" => GIB,
            _ => return None,
        };
        Some(unsigned(digits, 10)?.saturating_mul(scale))
    })
}

/// `80%` or a float, as a fraction. The broker reads only the digits right before the sign.
pub(super) fn percent(value: &Value) -> Option<f64> {
    if let Value::Float(fraction) = value {
        return Some(*fraction);
    }
    let digits =
        text(value)?.strip_suffix('%')?.rsplit(|it: char| !it.is_ascii_digit() && it != '.').next()?;
    Some(digits.parse::<f64>().ok()? / 100.0)
}

/// An amount with an optional interval, such as `10MB/5m`.
pub(super) struct Rate {
    pub is_zero: bool,
    pub counts_single_bytes: bool,
    pub interval_ms: Option<i128>,
}

pub(super) fn rate(text: &str) -> Option<Rate> {
    let text = text.trim().to_ascii_lowercase();
    let (amount, interval) = text.split_once('/').map_or((&*text, None), |(amount, it)| (amount, Some(it)));
    let (digits, unit) = split_digits(amount);
    let interval_ms = match interval.map(split_digits) {
        None => None,
        Some((count, unit @ ("ms" | "s" | "m" | "h" | "d"))) => {
            Some(duration_with_units(&[if count.is_empty() { "1" } else { count }, unit].concat())?)
        }
        Some(_) => return None,
    };
    let rate = Rate { is_zero: unsigned(digits, 10)? == 0, counts_single_bytes: unit == "b", interval_ms };
    matches!(unit, "" | "b" | "kb" | "mb" | "gb").then_some(rate)
}

fn text(value: &Value) -> Option<&str> {
    if let Value::String(text) = value { Some(text) } else { None }
}
