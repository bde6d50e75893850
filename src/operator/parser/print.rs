//! Prints a config as the operator does, on one line. The real order of keys is random; here they are sorted.

use super::failure::{Cause, Failure};
use super::tree::{Entry, Item, Number};
use super::{Library, duration};

pub(super) fn printed(entry: &Entry, library: Library) -> Result<String, Failure> {
    let mut printer = Printer { out: String::new(), library };
    printer.entry(entry).map(|()| printer.out)
}

struct Printer {
    out: String,
    library: Library,
}

impl Printer {
    fn entry(&mut self, entry: &Entry) -> Result<(), Failure> {
        self.item(&entry.item, entry)
    }

    fn item(&mut self, item: &Item, within: &Entry) -> Result<(), Failure> {
        match item {
            Item::Object(fields) => {
                let mut sorted = std::collections::BTreeMap::new();
                sorted.extend(fields.iter());
                self.out.push('{');
                for (at, (key, field)) in sorted.into_iter().enumerate() {
                    self.out.extend([if at > 0 { ", " } else { "" }, key, ":"]);
                    self.entry(field)?;
                }
                self.out.push('}');
            }
            Item::Array(elements) => {
                self.out.push('[');
                for (at, element) in elements.iter().enumerate() {
                    self.out.push_str(if at > 0 { "," } else { "" });
                    self.entry(element)?;
                }
                self.out.push(']');
            }
            Item::Joined(pieces) => pieces.iter().try_for_each(|piece| self.item(piece, within))?,
            Item::Text(text) => self.text(text),
            Item::Keyword(word) => self.out.push_str(word),
            &Item::Integer(Number(integer)) => self.out.push_str(&integer.to_string()),
            &Item::Float(Number(float)) => self.float(float),
            &Item::Nanoseconds(Number(count)) => self.out.push_str(&duration::printed(count)),
            // Only a root array keeps its substitutions.
            Item::Reference(reference) => {
                self.out.extend([if reference.is_optional { "${?" } else { "${" }, &reference.path, "}"]);
            }
            Item::Nil | Item::AsMeant => return Err(Cause::Nil.at(within.value)),
        }
        Ok(())
    }

    /// In quotes if it is empty or has a digit, a space or ASCII punctuation. Nothing is escaped.
    fn text(&mut self, text: &str) {
        let is_one_literal = text.starts_with('"') && text.ends_with('"') && text.matches('"').count() == 2;
        let body =
            if self.library == Library::V1_2_7 || is_one_literal { text.trim_matches('"') } else { text };
        let is_empty = if self.library == Library::V1_2_7 { body.is_empty() } else { text.is_empty() };
        let has_mark = body.bytes().any(|byte| matches!(byte, b' '..=b'~') && !byte.is_ascii_alphabetic());
        let quote = if is_empty || has_mark { "\"" } else { "" };
        self.out.extend([quote, body, quote]);
    }

    /// Always with an exponent, of at least two digits: `8e-01`, `1.5e+00`.
    fn float(&mut self, float: f64) {
        let shortest = format!("{float:e}");
        let (mantissa, exponent) = shortest.split_once('e').unwrap_or_default();
        let (sign, digits) = exponent.strip_prefix('-').map_or(("e+", exponent), |digits| ("e-", digits));
        self.out.extend([mantissa, sign, if digits.len() < 2 { "0" } else { "" }, digits]);
    }
}
