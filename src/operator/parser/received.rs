//! What the broker reads from the operator's print of a config, with the spans of the user's text.

use super::agreement::AS_MEANT;
use super::fault::{FaultKind, Faults};
use super::tree::{Entry, Item, Number};
use super::{Prediction, Usage, is_rejected, predict, print};
use crate::hocon::{self, Dialect, Fields, Node, Object, Options, Origin, Route, Value};
use crate::operator::releases;
use crate::report::Span;

pub(super) struct Receiver<'f, 't> {
    pub usage: &'f Usage,
    pub options: Options,
    pub faults: &'f mut Faults<'t>,
}

impl Receiver<'_, '_> {
    /// A value that the broker cannot read is noted as a fault, and is unknown in the tree.
    /// The entry is used up as it goes, so that a large config is not held twice over.
    pub fn node(&mut self, entry: Entry) -> Node {
        let origin = Origin::Text { key: entry.key, value: entry.value };
        let is_variable = || self.options.flux_variables && entry.value.of(self.faults.text).contains("${");
        let value = match entry.item {
            Item::Object(fields) => return self.object(fields, origin),
            Item::AsMeant => return AS_MEANT,
            Item::Array(elements) => Value::Array(
                elements.into_iter().zip(1_usize..).map(|(entry, at)| self.element(entry, at)).collect(),
            ),
            _ if is_variable() => Value::Unknown,
            Item::Integer(Number(integer)) => Value::Integer(integer),
            Item::Keyword(word) => word.parse().map_or(Value::Null, Value::Bool),
            Item::Text(text) if survives(&text) => Value::String(text.into_owned()),
            _ => self.scalar(&entry),
        };
        Node::new(value, origin)
    }

    fn element(&mut self, entry: Entry, position: usize) -> Node {
        let outer = self.faults.enter(&position.to_string());
        let node = self.node(entry);
        self.faults.leave(outer);
        node
    }

    fn scalar(&mut self, entry: &Entry) -> Value {
        self.printed_value(entry).unwrap_or_else(|kind| {
            self.faults.add(kind, entry.key, entry.value);
            Value::Unknown
        })
    }

    fn printed_value(&self, entry: &Entry) -> Result<Value, FaultKind> {
        let library = self.usage.library;
        let printed = print::printed(entry, library).map_err(|_| FaultKind::Unprintable)?;
        let in_object = format!("{{k:{printed}, l:0}}");
        let is_read_back = !(self.usage.reads_its_print() && is_rejected(&in_object, library));
        if !is_read_back && self.usage.operator.is(releases::COMPARES_CONFIG_TREES) {
            return Err(FaultKind::PanicsOnPrint);
        }
        let value = broker_value(&printed, self.options.dialect).ok_or(FaultKind::UnreadableValue)?;
        let fails_second_time = || {
            self.usage.prints_listeners_twice()
                && matches!(predict(&in_object, library), Prediction::Prints(again) if is_rejected(&again, library))
        };
        match self.faults.root() {
            _ if !is_read_back => Err(FaultKind::NotReadBack),
            Some("listeners") if fails_second_time() => Err(FaultKind::LosesListeners),
            Some("gateway") if fails_second_time() => Err(FaultKind::PanicsOnPrint),
            _ => Ok(value),
        }
    }

    fn object(&mut self, entries: Fields<Entry>, origin: Origin) -> Node {
        let (mut fields, mut dotted) = (Object::default(), Vec::new());
        for (key, field) in entries {
            let key = key.as_str();
            if key.starts_with('.') && field.key.of(self.faults.text) == key {
                self.faults.add(FaultKind::NumericSegment, field.key, field.key.to(field.value));
                continue;
            }
            let outer = self.faults.enter(key);
            let is_readable = is_plain_key(key) || self.reads(&format!("{key}:0"), key);
            if !is_readable {
                self.faults.add(FaultKind::UnreadableKey, field.key, field.key);
            }
            let node = self.node(field);
            self.faults.leave(outer);
            if is_readable && key.contains('.') {
                dotted.push(nested(key, node, origin));
            } else {
                fields.insert(key, node);
            }
        }
        let mut node = Node::new(Value::Object(fields), origin);
        if dotted.into_iter().any(|later| node.merge(later).is_err()) {
            node.value = Value::Unknown;
        }
        node
    }

    /// Whether the broker finds this key, whole or as a path, in a printed field.
    fn reads(&self, field: &str, key: &str) -> bool {
        let document = read_print(field, self.options.dialect);
        document.is_ok_and(|document| document.root.at(key).is_some())
    }
}

/// A quoted key with dots is printed without its quotes, and so becomes a path.
fn nested(key: &str, node: Node, outermost: Origin) -> Node {
    let origin = node.origin;
    let wrap = |inner: Node, segment: &str| {
        let mut fields = Object::default();
        fields.insert(segment, inner);
        Node::new(Value::Object(fields), origin)
    };
    Node { origin: outermost, ..key.rsplit('.').fold(node, wrap) }
}

/// A single field has nothing to substitute from, so a string that breaks out of its quotes gets no budget.
fn read_print(field: &str, dialect: Dialect) -> Result<hocon::Document, hocon::Error> {
    hocon::parse_within(field, Options::new(dialect, Route::File), &mut { hocon::Budget::NONE })
}

/// The value that the broker reads after `key:`, if it reads just one.
fn broker_value(written: &str, dialect: Dialect) -> Option<Value> {
    let document = read_print(&["k:", written].concat(), dialect).ok()?;
    let Value::Object(fields) = document.root.value else { return None };
    let is_whole = |node: &Node| node.value_span() == Some(Span::new(2, 2 + written.len()));
    fields.into_iter().next().filter(|(_, node)| is_whole(node)).map(|(_, node)| node.value)
}

/// A value written in double quotes, if the operator and the broker then both keep its meaning.
pub(crate) fn safely_quoted(written: &str, dialect: Dialect) -> Option<String> {
    let meant = match broker_value(written, dialect)? {
        Value::String(text) => text,
        Value::Float(_) | Value::Integer(_) | Value::BigInteger(_) => {
            written.trim_start_matches('+').to_owned()
        }
        _ => return None,
    };
    let keeps_quotes = meant.bytes().any(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let is_safe = survives(&meant) || keeps_quotes && !meant.ends_with('"');
    hocon::quote(&meant).filter(|quoted| is_safe && quoted != written)
}

pub(super) fn is_plain_key(key: &str) -> bool {
    hocon::is_bare_word(key) && !key.bytes().any(|byte| byte == b'.')
}

fn is_keyword(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "include")
}

/// Most strings plainly come through as they are, which saves printing and parsing them.
pub(super) fn survives(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')) && !is_keyword(text)
}
