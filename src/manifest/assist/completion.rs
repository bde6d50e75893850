//! What may be written at a cursor.

use serde::Serialize;

use super::Language;
use super::spot::{Spot, Written};
use crate::broker::guide::Key;
use crate::broker::start_script::OWN_VARIABLES;
use crate::broker::variable_name;
use crate::hocon;
use crate::manifest::yaml::{self, ScalarStyle};
use crate::manifest::{Checker, lines};
use crate::report::Span;

#[derive(Serialize)]
pub(crate) struct Item {
    pub label: String,
    pub kind: ItemKind,
    /// What a key takes.
    pub detail: String,
    /// What replaces the word at the cursor.
    pub insert: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ItemKind {
    Key,
    Value,
    Variable,
}

impl Checker {
    /// The word at an offset, and all that may stand in its place. The editor picks those that match it.
    pub(crate) fn complete(
        &self,
        text: &str,
        language: Language,
        offset: usize,
    ) -> Option<(Span, Vec<Item>)> {
        let mut spot = self.spot(text, language, offset)?;
        let mut items = if spot.cursor.is_at_key { keys(&spot, text) } else { values(&spot, text) };
        // An item of a list in YAML has no brace to show that it is an object.
        let is_item = text[lines::start(text, offset)..spot.word.start()].trim() == "-";
        if items.is_empty() && spot.written == Written::Yaml && is_item {
            spot.cursor.is_at_key = true;
            items = keys(&spot, text);
        }
        (!items.is_empty()).then_some((spot.word, items))
    }
}

fn keys(spot: &Spot, text: &str) -> Vec<Item> {
    let path = &spot.cursor.path;
    let lacks_colon = spot.written == Written::Yaml && !text[spot.word.end()..].starts_with([':', '"', '\'']);
    let item = |Key { name, takes, has_keys }| match spot.written {
        Written::VariableName => {
            let label = variable_name(&[path, &[name][..]].concat()) + if has_keys { "__" } else { "" };
            Item { insert: label.clone(), label, kind: ItemKind::Variable, detail: takes }
        }
        _ => {
            let colon = [": ", ":"].get(usize::from(has_keys)).filter(|_| lacks_colon);
            Item {
                insert: [&name, *colon.unwrap_or(&"")].concat(),
                label: name,
                kind: ItemKind::Key,
                detail: takes,
            }
        }
    };
    let mut items: Vec<Item> = spot.guide.keys(&spot.cursor).into_iter().map(item).collect();
    if spot.written == Written::VariableName && path.is_empty() {
        items.extend(OWN_VARIABLES.map(|(name, meaning)| Item {
            label: name.into(),
            kind: ItemKind::Variable,
            detail: meaning.into(),
            insert: name.into(),
        }));
    }
    items
}

fn values(spot: &Spot, text: &str) -> Vec<Item> {
    let is_plain = spot.style == Some(ScalarStyle::Plain);
    let item = |word: &str| {
        let is_literal = word.parse::<bool>().is_ok() || word.parse::<u64>().is_ok();
        let needs_quotes = match spot.written {
            Written::Hocon => {
                !is_literal && !hocon::is_bare_word(word) && !text[..spot.word.start()].ends_with('"')
            }
            // YAML takes `off` for a boolean, and a variable's value must be a string.
            Written::Yaml => is_plain && !is_literal && yaml::resolve(word).is_some(),
            Written::VariableName | Written::VariableValue => is_plain && yaml::resolve(word).is_some(),
        };
        let quote = match needs_quotes {
            true if spot.style == Some(ScalarStyle::DoubleQuoted) => "\\\"",
            true => "\"",
            false => "",
        };
        Item {
            label: word.into(),
            kind: ItemKind::Value,
            detail: String::new(),
            insert: [quote, word, quote].concat(),
        }
    };
    spot.guide.words(&spot.cursor).into_iter().map(item).collect()
}
