//! Writing new values in the manner of the document that they join.

use serde_json::Value;

use crate::manifest::lines;
use crate::manifest::yaml::{self, Kind, Layout, Node};

pub(super) struct Manner {
    pub newline: &'static str,
    /// How much deeper each level is indented.
    pub step: usize,
    pub is_json: bool,
}

impl Manner {
    pub(super) fn of(text: &str, root: &Node) -> Self {
        let column = |node: &Node| lines::column(text, node.span.start());
        let spec = root.get("spec").filter(|spec| matches!(spec.kind, Kind::Mapping(_, Layout::Block)));
        Self {
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            step: spec
                .and_then(|spec| column(spec).checked_sub(column(root)))
                .filter(|&step| step > 0)
                .unwrap_or(2),
            is_json: matches!(root.kind, Kind::Mapping(_, Layout::Flow) | Kind::Sequence(_, Layout::Flow)),
        }
    }

    /// A line break and the indentation of the next line.
    pub(super) fn line(&self, indent: usize) -> String {
        format!("{}{:indent$}", self.newline, "")
    }

    /// Any value, on one line.
    pub(super) fn inline(&self, value: &Value) -> String {
        match value {
            Value::String(text) => self.word(text),
            Value::Array(items) => {
                format!("[{}]", items.iter().map(|item| self.inline(item)).collect::<Vec<_>>().join(", "))
            }
            Value::Object(fields) => {
                let entries: Vec<_> =
                    fields.iter().map(|(key, value)| self.inline_entry(key, value)).collect();
                format!("{{{}}}", entries.join(", "))
            }
            _ => value.to_string(),
        }
    }

    pub(super) fn inline_entry(&self, key: &str, value: &Value) -> String {
        format!("{}: {}", self.word(key), self.inline(value))
    }

    pub(super) fn word(&self, text: &str) -> String {
        let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
            && yaml::resolve(text).is_none();
        if is_plain && !self.is_json {
            return text.to_owned();
        }
        let escaped =
            |it: char| if needs_escape(it) { format!("\\u{:04x}", u32::from(it)) } else { it.into() };
        Value::from(text).to_string().chars().map(escaped).collect()
    }

    /// What follows the colon of a key at this indentation: on the key's line, and on the lines below.
    pub(super) fn after_colon(&self, value: &Value, indent: usize) -> (String, String) {
        let inner = indent + self.step;
        let below =
            |parts: Vec<String>| (String::new(), parts.iter().map(|part| self.line(inner) + part).collect());
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                below(fields.iter().map(|(key, value)| self.entry(key, value, inner)).collect())
            }
            Value::Array(items) if !items.is_empty() => {
                below(items.iter().map(|item| self.item(item, inner)).collect())
            }
            Value::String(text) if fits_literal_block(text) => {
                let line = |line: &str| self.line(if line.is_empty() { 0 } else { inner }) + line;
                (if text.ends_with('\n') { " |" } else { " |-" }.into(), text.lines().map(line).collect())
            }
            _ => (format!(" {}", self.inline(value)), String::new()),
        }
    }

    pub(super) fn entry(&self, key: &str, value: &Value, indent: usize) -> String {
        let (beside, below) = self.after_colon(value, indent);
        format!("{}:{beside}{below}", self.word(key))
    }

    pub(super) fn item(&self, value: &Value, indent: usize) -> String {
        let inner = indent + "- ".len();
        match value.as_object().filter(|fields| !fields.is_empty()) {
            Some(fields) => {
                let entries: Vec<_> =
                    fields.iter().map(|(key, value)| self.entry(key, value, inner)).collect();
                format!("- {}", entries.join(&self.line(inner)))
            }
            None => format!("- {}", self.inline(value)),
        }
    }
}

/// Whether kubectl refuses the character, or takes it for a line break.
pub(in crate::manifest) fn needs_escape(character: char) -> bool {
    character.is_control() || "\u{2028}\u{2029}\u{FEFF}\u{FFFE}\u{FFFF}".contains(character)
}

fn fits_literal_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.strip_suffix('\n').unwrap_or(text).ends_with(char::is_whitespace)
        && !text.contains(|character: char| needs_escape(character) && !"\n\t".contains(character))
}
