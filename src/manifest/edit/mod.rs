//! Makes a YAML document say something else with as few changes as possible, keeping its comments and layout.
//!
//! Each pass makes the edits that cannot get in each other's way, then reads the document again. Only a text
//! that reads as exactly what was wanted is returned.

mod collection;
mod render;
mod string;
mod structure;
#[cfg(test)]
mod tests;

use serde_json::Value;

use super::yaml;
use crate::report::Span;

/// A pass removes one entry from each collection, so this also bounds how many can go from one.
const MAX_PASSES: usize = 200;

struct Splice {
    span: Span,
    text: String,
}

impl Splice {
    fn insertion(offset: usize, text: String) -> Self {
        Self { span: Span::new(offset, offset), text }
    }
}

/// How a string is changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strings {
    /// Line by line, in the style that it has.
    InPlace,
    /// As a whole, in a style that can hold it.
    Rewritten,
}

/// `None` if no such edit was found.
pub(super) fn reconcile(document: &str, wanted: &Value) -> Option<String> {
    attempt(document, wanted, Strings::InPlace).or_else(|| attempt(document, wanted, Strings::Rewritten))
}

fn attempt(document: &str, wanted: &Value, strings: Strings) -> Option<String> {
    let mut text = document.to_owned();
    let mut previous = None;
    for _ in 0..MAX_PASSES {
        let root = yaml::load(&text, Span::new(0, text.len())).ok()?;
        let current = root.to_json();
        if current == *wanted {
            return Some(text);
        }
        if previous.as_ref() == Some(&current) {
            return None;
        }
        text = apply(&text, structure::pass(&text, &root, &current, wanted, strings))?;
        previous = Some(current);
    }
    None
}

/// `None` if two splices overlap.
fn apply(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|splice| splice.span.start());
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for splice in splices {
        edited.push_str(text.get(copied..splice.span.start())?);
        edited.push_str(&splice.text);
        copied = splice.span.end();
    }
    Some(edited + text.get(copied..)?)
}
