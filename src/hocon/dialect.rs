use crate::settings::{Version, v};

/// How one release's parser differs from the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub(super) keeps_empty_objects: bool,
    /// `}` and `{` on different lines are two values, not one merged object.
    pub(super) newline_separates_objects: bool,
    /// A quoted key is one segment, which substitutions do not see.
    pub(super) quoted_keys_are_literal: bool,
    /// Triple quotes decode no escapes, and `"""~` strips indentation.
    pub(super) raw_triple_quotes: bool,
    /// `\"""` closes a triple-quoted string.
    pub(super) backslash_cannot_hold_triple_open: bool,
    pub(super) decodes_unicode_escapes: bool,
}

/// The first release with each change, in the order of the fields above.
const CHANGES: [Version; 6] = [v(5, 0, 22), v(5, 1, 6), v(5, 3, 1), v(5, 6, 0), v(5, 9, 0), v(6, 3, 0)];

impl Dialect {
    pub fn of(broker: Version) -> Self {
        let [empty, newline, quoted, raw, backslash, unicode] = CHANGES.map(|since| broker >= since);
        Self {
            keeps_empty_objects: empty,
            newline_separates_objects: newline,
            quoted_keys_are_literal: quoted,
            raw_triple_quotes: raw,
            backslash_cannot_hold_triple_open: backslash,
            decodes_unicode_escapes: unicode,
        }
    }

    /// Every dialect from one release to another, newest first.
    pub(crate) fn between(first: Version, last: Version) -> impl Iterator<Item = Self> {
        let later = CHANGES.into_iter().rev().filter(move |&since| first < since && since <= last);
        later.chain([first]).map(Self::of)
    }
}

/// How a text reaches the broker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Read at boot: a leading byte order mark is skipped, and a trailing comma is an error.
    File,
    /// Sent to the REST API or set in the environment: the other way round.
    Api,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    pub dialect: Dialect,
    pub route: Route,
    /// The text is yet to pass through Flux, so whatever holds a `${NAME}` is [`Value::Unknown`](super::Value).
    pub flux_variables: bool,
}

impl Options {
    pub fn new(dialect: Dialect, route: Route) -> Self {
        Self { dialect, route, flux_variables: false }
    }
}
