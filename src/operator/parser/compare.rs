//! Compares what the author meant, which is what the broker would read from the text itself, with what it receives.

use super::fault::{FaultKind, Faults};
use super::{duration, values};
use crate::hocon::{Node, Value};

pub(super) fn compare(meant: &Node, received: Option<&Node>, faults: &mut Faults) {
    let (key, span) = (meant.key_span().unwrap_or_default(), meant.value_span().unwrap_or_default());
    let Some(received) = received else { return faults.add(FaultKind::Misread, key, span) };
    match (&meant.value, &received.value) {
        (Value::Object(fields), Value::Object(theirs)) => {
            // A key that is printed as a path, or that has an escape or a variable, goes by another name there.
            for (name, field) in fields.iter().filter(|(name, _)| !name.contains(['.', '\\', '"', '$'])) {
                let outer = faults.enter(name);
                compare(field, theirs.get(name), faults);
                faults.leave(outer);
            }
        }
        (Value::Array(elements), Value::Array(theirs)) => compare_elements(meant, elements, theirs, faults),
        (ours, theirs) if means_the_same(ours, theirs) => {}
        _ if received.value_span() == Some(span) => faults.add(FaultKind::ChangedValue, key, span),
        _ => faults.add(FaultKind::Misread, key, span),
    }
}

fn compare_elements(array: &Node, meant: &[Node], received: &[Node], faults: &mut Faults) {
    let key = array.key_span().unwrap_or_default();
    // A triple-quoted element is followed by an empty one that is written nowhere.
    for pair in
        received.windows(2).filter(|pair| pair[1].value_span().is_some_and(|span| span.range().is_empty()))
    {
        faults.add(FaultKind::ChangedValue, key, pair[0].value_span().unwrap_or_default());
    }
    if received.len() == meant.len() {
        for (position, (ours, theirs)) in (1_usize..).zip(meant.iter().zip(received)) {
            let outer = faults.enter(&position.to_string());
            compare(ours, Some(theirs), faults);
            faults.leave(outer);
        }
    } else if received.len() < meant.len() {
        let theirs = received.iter().map(Node::value_span).chain([None]);
        let lost = meant.iter().map(Node::value_span).zip(theirs).find(|(ours, theirs)| ours != theirs);
        faults.add(FaultKind::Misread, key, lost.and_then(|(ours, _)| ours).unwrap_or(key));
    }
    // More elements is no fault: a line break parts them for the operator, as their author surely meant it to.
}

/// The print may spell a value in another way, or keep the spaces that the broker would have dropped.
fn means_the_same(meant: &Value, received: &Value) -> bool {
    match (meant, received) {
        _ if meant == received => true,
        (Value::Unknown, _) | (_, Value::Unknown) => true,
        (Value::String(word), Value::Bool(flag)) => {
            values::keyword(word) == Some(if *flag { "true" } else { "false" })
        }
        (Value::Integer(integer), Value::String(digits)) => digits.parse() == Ok(*integer),
        (Value::String(ours), Value::String(theirs)) => {
            let is_shown = |byte: &u8| !matches!(byte, b' ' | b'\t');
            ours.bytes().filter(is_shown).eq(theirs.bytes().filter(is_shown))
                || duration::parse(ours).is_some_and(|length| duration::printed(length) == *theirs)
        }
        _ => false,
    }
}
