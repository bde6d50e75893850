//! Durations, which the operator's parser turns into a number and prints in Go's form.

const MICROSECOND: i64 = 1_000;
const MILLISECOND: i64 = 1_000 * MICROSECOND;
const SECOND: i64 = 1_000 * MILLISECOND;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;

/// The nanoseconds in a unit of this name.
pub(super) fn unit(name: &str) -> Option<i64> {
    Some(match name {
        "ns" | "nano" | "nanos" | "nanosecond" | "nanoseconds" => 1,
        "us" | "micro" | "micros" | "microsecond" | "microseconds" => MICROSECOND,
        "ms" | "milli" | "millis" | "millisecond" | "milliseconds" => MILLISECOND,
        "s" | "second" | "seconds" => SECOND,
        "m" | "minute" | "minutes" => MINUTE,
        "h" | "hour" | "hours" => HOUR,
        "d" | "day" | "days" => 24 * HOUR,
        _ => return None,
    })
}

/// The nanoseconds in a whole number with a unit, such as `90m`.
pub(super) fn parse(text: &str) -> Option<i64> {
    let (count, name) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    count.parse::<i64>().ok()?.checked_mul(unit(name)?)
}

/// As in `1h30m0s`, `1.5s` and `250ms`.
pub(super) fn printed(nanoseconds: i64) -> String {
    let (hours, minutes, seconds) = (nanoseconds / HOUR, nanoseconds % HOUR / MINUTE, nanoseconds % MINUTE);
    match nanoseconds {
        1..MICROSECOND => in_unit(nanoseconds, 1, "ns"),
        MICROSECOND..MILLISECOND => in_unit(nanoseconds, MICROSECOND, "µs"),
        MILLISECOND..SECOND => in_unit(nanoseconds, MILLISECOND, "ms"),
        MINUTE..HOUR => format!("{minutes}m{}", in_unit(seconds, SECOND, "s")),
        HOUR.. => format!("{hours}h{minutes}m{}", in_unit(seconds, SECOND, "s")),
        _ => in_unit(nanoseconds, SECOND, "s"),
    }
}

fn in_unit(nanoseconds: i64, unit: i64, name: &str) -> String {
    // Adding the unit keeps the fraction's leading zeros, behind a 1.
    let fraction = (unit + nanoseconds % unit).to_string();
    let fraction = fraction[1..].trim_end_matches('0');
    format!("{}{}{fraction}{name}", nanoseconds / unit, if fraction.is_empty() { "" } else { "." })
}
