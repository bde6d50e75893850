//! What a cursor stands at, in a config file or anywhere in a manifest.

use serde_json::Value;

use super::{Language, half_written};
use crate::broker::guide::Guide;
use crate::broker::{Broker, stock, variable_path};
use crate::hocon::{Cursor, Dialect, Outline};
use crate::manifest::yaml::{Kind, Node, ScalarStyle};
use crate::manifest::{Checker, Resource, Source, lines};
use crate::report::Span;

pub(super) struct Spot {
    /// The word at the cursor, which may be empty.
    pub word: Span,
    pub written: Written,
    /// That of the YAML scalar which holds the word.
    pub style: Option<ScalarStyle>,
    pub cursor: Cursor,
    pub guide: Guide,
}

/// How a setting is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Written {
    Hocon,
    /// Under `config.roots`.
    Yaml,
    VariableName,
    VariableValue,
}

/// The scalar that holds the mark.
struct Marked<'n> {
    /// The keys down to it, and the positions of items from 1.
    path: Vec<String>,
    /// The nodes on that way, the object first.
    nodes: Vec<&'n Node>,
    /// It is a key of the last of those.
    is_key: bool,
    text: &'n str,
}

impl Checker {
    pub(super) fn spot(&self, text: &str, language: Language, offset: usize) -> Option<Spot> {
        let name = word_at(text, offset, "_-")?;
        let (written, cursor, style, broker) = match language {
            Language::Hocon(_) => {
                let (mut marked, broker) = (text.to_owned(), self.bare_broker());
                marked.insert(offset, Cursor::MARK);
                (Written::Hocon, in_hocon(&marked, &broker)?, None, broker)
            }
            Language::Yaml => {
                let document = half_written::read(text, offset, name.end())?;
                let (object, marked) = document
                    .objects()
                    .into_iter()
                    .find_map(|it| Marked::find(it.node).map(|marked| (it, marked)))?;
                let broker =
                    Broker::of_image(self.image_for(&object, &marked, text)?.as_deref(), &self.settings);
                let is_alone = text[lines::start(text, offset)..name.start()].trim().is_empty();
                let (written, cursor) = marked.cursor(&object, &broker, is_alone)?;
                (written, cursor, marked.style(), broker)
            }
        };
        // A dot parts keys, but not a value such as `tlsv1.3`.
        let word = if cursor.is_at_key { name } else { word_at(text, offset, "_-.")? };
        Some(Spot { word, written, style, cursor, guide: Guide::of(&broker) })
    }

    /// The image of the broker that gets the marked setting, if it is known. `None` if no broker does.
    fn image_for(&self, object: &Resource, marked: &Marked, text: &str) -> Option<Option<String>> {
        let image_of = |holder: &Node| Some(holder.get("image")?.as_str()?.to_owned());
        if object.is_ours() {
            return Some(object.node.get("spec").and_then(image_of));
        }
        if object.is_controller() {
            let image = marked.nodes.iter().rev().find_map(|node| image_of(node))?;
            return stock::is_broker_image(&image, &self.settings).then_some(Some(image));
        }
        // A ConfigMap goes by the first broker in its file.
        let in_file = || {
            let source = Source::new(text);
            source.readable_documents().find_map(|document| {
                let subject = document.objects().into_iter().find(|it| self.is_subject(it))?;
                let json = subject.to_json();
                let of_workload = self
                    .workload(&json, crate::admission::Neighbourhood::UNKNOWN)
                    .and_then(|it| it.deployment.image.value);
                of_workload.or(json["spec"]["image"].as_str()).map(String::from)
            })
        };
        matches!(object.kind(), "ConfigMap" | "Secret").then(in_file)
    }
}

/// `None` if the offset is not one of the text. `marks` count as letters.
fn word_at(text: &str, offset: usize, marks: &str) -> Option<Span> {
    let is_letter = |it: char| it.is_ascii_alphanumeric() || marks.contains(it);
    let (before, after) = text.split_at_checked(offset)?;
    let mut start = before.trim_end_matches(is_letter).len();
    // In double quotes, the `n` of a line break is no letter of the next word.
    start += usize::from(before[..start].ends_with('\\') && start < offset);
    Some(Span::new(start, text.len() - after.trim_start_matches(is_letter).len()))
}

fn in_hocon(marked: &str, broker: &Broker) -> Option<Cursor> {
    Outline::of(marked, Dialect::of(broker.candidates().last))?.cursor()
}

impl<'n> Marked<'n> {
    fn find(node: &'n Node) -> Option<Self> {
        let here = |is_key, text| Self { path: Vec::new(), nodes: vec![node], is_key, text };
        let below = |step: String, child| {
            let mut marked = Self::find(child)?;
            marked.path.insert(0, step);
            marked.nodes.insert(0, node);
            Some(marked)
        };
        match &node.kind {
            Kind::Scalar(value, _) => {
                value.as_str().filter(|it| it.contains(Cursor::MARK)).map(|it| here(false, it))
            }
            Kind::Sequence(items, _) => {
                (1..).zip(items).find_map(|(number, item): (u32, _)| below(number.to_string(), item))
            }
            Kind::Mapping(mapping, _) => {
                mapping.entries.iter().find_map(|entry| match entry.key.contains(Cursor::MARK) {
                    true => Some(here(true, &entry.key)),
                    false => below(entry.key.clone(), &entry.value),
                })
            }
            Kind::Alias(_) => None,
        }
    }

    fn style(&self) -> Option<ScalarStyle> {
        if let Kind::Scalar(_, style) = self.nodes.last()?.kind { Some(style) } else { None }
    }

    /// `is_alone` tells that nothing stands before the word on its line, so that it may become a key.
    fn cursor(&self, object: &Resource, broker: &Broker, is_alone: bool) -> Option<(Written, Cursor)> {
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        let is_map = !object.is_ours() && !object.is_controller();
        let holder = |up: usize| self.nodes[self.nodes.len() - 1 - up];
        let is_brokers_env = !is_map && (!object.is_ours() || path.get(3) == Some(&"env"));
        match (&path[..], self.is_key) {
            (["spec", "config", "data"] | ["spec", "bootstrapConfig"], false) if object.is_ours() => {
                Some((Written::Hocon, in_hocon(self.text, broker)?))
            }
            (["spec", "config", "roots", ..], _) if object.is_ours() => {
                Some((Written::Yaml, self.in_roots(is_alone)))
            }
            ([.., "env", _, "name"], false) if is_brokers_env => {
                in_name(self.text, &listed_variables(holder(2)))
            }
            ([.., "env", _, "value"], false) if is_brokers_env => {
                in_value(holder(1).get("name")?.as_str()?, &listed_variables(holder(2)))
            }
            (["data" | "stringData"], _) if is_map && self.text.starts_with("EMQX_") => {
                in_name(self.text, &mapped_variables(holder(0)))
            }
            (["data" | "stringData", file], false)
                if is_map && (*file == "emqx.conf" || file.ends_with(".hocon")) =>
            {
                Some((Written::Hocon, in_hocon(self.text, broker)?))
            }
            (["data" | "stringData", name], false) if is_map => in_value(name, &mapped_variables(holder(1))),
            _ => None,
        }
    }

    fn in_roots(&self, is_alone: bool) -> Cursor {
        const ABOVE_ROOTS: usize = 3;
        let mut cursor = Cursor::new(self.path[ABOVE_ROOTS..].to_vec(), self.is_key || is_alone);
        for (depth, node) in self.nodes[ABOVE_ROOTS..].iter().enumerate() {
            for entry in node.mapping().into_iter().flat_map(|mapping| &mapping.entries) {
                cursor.note(depth, std::slice::from_ref(&entry.key), word_of(&entry.value).as_deref());
            }
        }
        cursor
    }
}

/// The name of each variable, and its value if that is written out.
type Variables<'n> = Vec<(&'n str, Option<String>)>;

fn listed_variables(env: &Node) -> Variables<'_> {
    let variable = |entry| Some((Node::get(entry, "name")?.as_str()?, entry.get("value").and_then(word_of)));
    env.items().unwrap_or_default().iter().filter_map(variable).collect()
}

fn mapped_variables(data: &Node) -> Variables<'_> {
    data.mapping().into_iter().flat_map(|it| &it.entries).map(|it| (&*it.key, word_of(&it.value))).collect()
}

fn word_of(node: &Node) -> Option<String> {
    match &node.target().kind {
        Kind::Scalar(Value::String(text), _) => Some(text.trim_matches('"').into()),
        Kind::Scalar(Value::Null, _) | Kind::Mapping(..) | Kind::Sequence(..) | Kind::Alias(_) => None,
        Kind::Scalar(other, _) => Some(other.to_string()),
    }
}

/// The cursor is at the step of the name that holds the mark.
fn in_name(marked: &str, others: &Variables) -> Option<(Written, Cursor)> {
    let (typed, _) = marked.split_once(Cursor::MARK)?;
    let whole_steps = typed.rfind("__").map_or("", |end| &typed[..end]);
    (typed.starts_with("EMQX_") || "EMQX_".starts_with(typed)).then(|| {
        (
            Written::VariableName,
            among(Cursor::new(variable_path(whole_steps).unwrap_or_default(), true), others),
        )
    })
}

fn in_value(name: &str, others: &Variables) -> Option<(Written, Cursor)> {
    Some((Written::VariableValue, among(Cursor::new(variable_path(name)?, false), others)))
}

fn among(mut cursor: Cursor, variables: &Variables) -> Cursor {
    for (name, value) in variables.iter().filter(|(name, _)| !name.contains(Cursor::MARK)) {
        cursor.note(0, &variable_path(name).unwrap_or_default(), value.as_deref());
    }
    cursor
}
