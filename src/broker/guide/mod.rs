//! What the tables can tell someone who writes a config: what may stand at a place, and the facts of a key.

mod facts;

use serde_json::Value as Json;

use super::check::members_so_far;
use super::schema::{KeyForm, Kind, ROOTS, Type, TypeId};
use super::{Broker, Builds, Tables, describe};
use crate::hocon::{Cursor, Value};
use crate::report::Shown;
pub(crate) use facts::Facts;

/// The one list that may also be written as its only element.
const AUTHENTICATION: &str = "authentication";

/// The schema of the one build that stands best for a broker.
#[derive(Clone, Copy)]
pub(crate) struct Guide {
    build: Builds,
}

/// A key that may be written next.
pub(crate) struct Key {
    pub name: String,
    /// What it takes.
    pub takes: String,
    pub has_keys: bool,
}

/// One of the types that a path may have. There are several where a union is not yet decided.
#[derive(Clone)]
struct Setting {
    of: TypeId,
    /// Null if it has none.
    default: Json,
    is_required: bool,
}

impl Guide {
    pub(crate) fn of(broker: &Broker) -> Self {
        Self { build: Tables::of(broker).nearest() }
    }

    /// Those of the object at a cursor, but for the ones that have their value already.
    pub(crate) fn keys(self, cursor: &Cursor) -> Vec<Key> {
        let depth = cursor.path.len();
        let written: std::collections::BTreeMap<&str, Option<&str>> = cursor.beside(depth).collect();
        let mut keys = self.keys_of(&self.settings_at(cursor), cursor, written.keys().copied());
        keys.retain(|key| !matches!(written.get(&*key.name), Some(Some(_))));
        keys
    }

    /// The words that the value at a cursor may be.
    pub(crate) fn words(self, cursor: &Cursor) -> Vec<&'static str> {
        words_of(&self.settings_at(cursor))
    }

    /// `entries` are the names that a map is known to have.
    fn keys_of<'n>(
        self,
        settings: &[Setting],
        cursor: &Cursor,
        entries: impl Iterator<Item = &'n str> + Clone,
    ) -> Vec<Key> {
        let mut found = std::collections::BTreeMap::<&str, Vec<Setting>>::new();
        for setting in settings {
            let names: Vec<&str> = match setting.of.shape() {
                Type::Struct(fields) => {
                    fields.within(self.build).filter(is_live).map(KeyForm::name).collect()
                }
                Type::Map(_) => {
                    entries.clone().chain((cursor.path[0] == "listeners").then_some("default")).collect()
                }
                Type::Array(_) => entries.clone().chain(["1"]).collect(),
                _ => Vec::new(),
            };
            for name in names {
                found.entry(name).or_default().extend(self.below(setting, name));
            }
        }
        let key = |(name, settings): (&str, Vec<Setting>)| {
            let settings = self.decided(settings, &Cursor::default(), 0);
            let has_keys =
                |it: &Setting| matches!(it.of.shape(), Type::Struct(_) | Type::Map(_) | Type::Array(_));
            Key { name: name.into(), takes: takes(&settings), has_keys: settings.iter().all(has_keys) }
        };
        found.into_iter().map(key).collect()
    }

    fn settings_at(self, cursor: &Cursor) -> Vec<Setting> {
        let mut settings = vec![Setting { of: ROOTS, default: Json::Null, is_required: false }];
        for (depth, step) in cursor.path.iter().enumerate() {
            settings = settings.iter().filter_map(|setting| self.below(setting, step)).collect();
            settings = self.decided(settings, cursor, depth + 1);
            let next = cursor.path.get(depth + 1);
            let is_object = next.map_or(cursor.is_at_key, |next| next.parse::<u32>().is_err());
            if step == AUTHENTICATION && is_object {
                let element = |it: &Setting| self.below(it, "1").unwrap_or(it.clone());
                settings = self.decided(settings.iter().map(element).collect(), cursor, depth + 1);
            }
        }
        settings
    }

    fn below(self, setting: &Setting, step: &str) -> Option<Setting> {
        let (of, form) = match setting.of.shape() {
            Type::Struct(fields) => {
                fields.named(step, self.build).next().map(|form| (form.of, Some(form)))?
            }
            Type::Map(of) => (of, None),
            Type::Array(of) if step.parse::<u32>().is_ok() => (of, None),
            _ => return None,
        };
        let own = form.and_then(|form| serde_json::from_str(form.default(self.build)?).ok());
        Some(Setting {
            of,
            default: own.unwrap_or_else(|| setting.default[step].clone()),
            is_required: form.is_some_and(|form| form.needed().meets(self.build)),
        })
    }

    /// Puts in place of each union those of its members that agree with what is written at this depth.
    fn decided(self, settings: Vec<Setting>, cursor: &Cursor, depth: usize) -> Vec<Setting> {
        let written =
            |tag: &str| Some(Value::String(cursor.beside(depth).rfind(|(key, _)| *key == tag)?.1?.into()));
        let members = |setting: Setting| match setting.of.shape() {
            Type::Union(members, tags) => {
                let members = members_so_far(members, tags, &written, self.build).into_iter();
                self.decided(members.map(|of| Setting { of, ..setting.clone() }).collect(), cursor, depth)
            }
            _ => vec![setting],
        };
        settings.into_iter().flat_map(members).collect()
    }
}

/// Whether it is a key's main name, and has an effect.
fn is_live(form: &&KeyForm) -> bool {
    form.spellings().next() == Some(form.name()) && !matches!(form.of.shape(), Type::Deprecated)
}

fn words_of(settings: &[Setting]) -> Vec<&'static str> {
    let of_one = |setting: &Setting| match setting.of.shape() {
        Type::Enum(words) => words.iter().collect(),
        Type::Scalar(Kind::Boolean, _) => vec!["true", "false"],
        _ => Vec::new(),
    };
    distinct(settings.iter().flat_map(of_one))
}

/// In the words of the findings.
fn takes(settings: &[Setting]) -> String {
    let (mut words, mut forms) = (Vec::new(), Vec::new());
    for setting in settings {
        match setting.of.shape() {
            Type::Any => forms.push("any value".into()),
            _ => describe::collect(setting.of, &mut words, &mut forms),
        }
    }
    if forms.is_empty() && distinct(words.iter()).len() > 1 {
        return "one of a list of words".into();
    }
    Shown::listed(distinct(forms.into_iter().chain(words.into_iter().map(Shown::from))), "or").into()
}

/// In the order in which they first come.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
