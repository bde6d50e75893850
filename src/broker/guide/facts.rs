//! The facts of one key or variable, for `explain` and an editor's hover.

use serde::Serialize;

use super::{Guide, Key, Setting, distinct, takes, words_of};
use crate::broker::schema::Type;
use crate::broker::{Builds, Suggestion, lookup, start_script, successor, suggest, variable_name};
use crate::hocon::Cursor;

#[derive(Serialize)]
pub(crate) struct Facts {
    /// The key's whole path, or the name of a variable that stands for none.
    pub key: String,
    /// Each with its label.
    pub rows: Vec<(&'static str, String)>,
    /// Those inside it.
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `explain` lists them"))]
    pub keys: Vec<Key>,
}

impl Facts {
    /// For a variable that only the image's scripts read.
    pub(crate) fn of_script_variable(name: &str) -> Option<Self> {
        let (_, meaning) = start_script::OWN_VARIABLES.iter().find(|(own, _)| *own == name)?;
        let rows = vec![
            ("Read by", "the image's scripts, and not as a setting".into()),
            ("Meaning", (*meaning).into()),
        ];
        Some(Self { key: name.into(), rows, keys: Vec::new() })
    }
}

impl Guide {
    /// Those of the key at the end of a cursor's path. `None` if no build has that key.
    pub(crate) fn facts(self, cursor: &Cursor) -> Option<Facts> {
        let mut having = Builds::NONE;
        for build in Builds::ALL.each().filter(|&build| !Self { build }.live_settings(cursor).is_empty()) {
            having |= build;
        }
        let is_known_here = !self.settings_at(cursor).is_empty();
        if having.is_empty() && !is_known_here || cursor.path.is_empty() {
            return None;
        }
        let described = if having.meets(self.build) { self } else { Self { build: having.newest() } };
        let settings = described.live_settings(cursor);
        let defaults = settings.iter().map(|it| &it.default).filter(|it| !it.is_null() && !it.is_object());
        let defaults: Vec<String> = distinct(defaults.map(ToString::to_string));
        let default = match defaults.len() {
            0 if settings.is_empty() || settings.iter().all(has_fields) => String::new(),
            0 if settings.iter().all(|it| it.is_required) => "none; it is required".into(),
            0 => "none".into(),
            1 => defaults.concat(),
            _ => format!("{}, by the kind of the object", defaults.join(" or ")),
        };
        let rows = [
            (
                "Note",
                if having.meets(self.build) {
                    String::new()
                } else {
                    self.why_not(&cursor.path, is_known_here)
                },
            ),
            ("Type", takes(&settings)),
            ("Values", words_of(&settings).join(", ")),
            ("Default", default),
            (
                "Variable",
                variable_name(&cursor.path) + if settings.iter().any(has_fields) { "__..." } else { "" },
            ),
            ("Releases", if having.is_empty() { String::new() } else { having.to_string() }),
            ("As of", if having.is_empty() { self.build } else { described.build }.to_string()),
        ];
        Some(Facts {
            key: cursor.path.join("."),
            rows: rows.into_iter().filter(|(_, text)| !text.is_empty()).collect(),
            keys: described.keys_of(
                &settings,
                cursor,
                ["<name>"].into_iter().filter(|_| settings.iter().any(is_map)),
            ),
        })
    }

    fn live_settings(self, cursor: &Cursor) -> Vec<Setting> {
        let mut settings = self.settings_at(cursor);
        settings.retain(|setting| !matches!(setting.of.shape(), Type::Deprecated));
        settings
    }

    fn why_not(self, path: &[String], is_dropped: bool) -> String {
        let instead = match successor(path, self.build) {
            Some(path) => Some(path.join(".")),
            None if is_dropped => None,
            None => self.namesake(path),
        };
        let fate = if is_dropped { "drops this key, which is deprecated" } else { "has no such key" };
        format!(
            "{} {fate}{}",
            self.build,
            instead.map(|it| format!("; set `{it}` instead")).unwrap_or_default()
        )
    }

    /// A key of this build that a retired one has become.
    fn namesake(self, path: &[String]) -> Option<String> {
        let Suggestion::Path(meant) = suggest(path, None, self.build)? else { return None };
        lookup::builds_with(&meant, self.build).meets(self.build).then(|| meant.join("."))
    }

    /// What to write in place of a path that no build has. `spell` writes a path as the user wrote theirs.
    #[cfg(feature = "cli")]
    pub(crate) fn advice(self, path: &[String], spell: fn(&[String]) -> String) -> Option<String> {
        Some(match suggest(path, None, self.build)? {
            Suggestion::Emqx4(successor) => format!("it is an EMQX 4 setting: {successor}"),
            Suggestion::Path(meant) => format!("did you mean `{}`?", spell(&meant)),
            Suggestion::OneOf(keys) => {
                format!("the keys there are {}", crate::report::Shown::listed(keys, "and"))
            }
            Suggestion::OtherBuilds(_) | Suggestion::OtherKind | Suggestion::Unquoted => return None,
        })
    }
}

fn has_fields(setting: &Setting) -> bool {
    matches!(setting.of.shape(), Type::Struct(_)) || is_map(setting)
}

fn is_map(setting: &Setting) -> bool {
    matches!(setting.of.shape(), Type::Map(_))
}
