//! GitHub and code scanning can point only into the repository's files, and rendered text or standard input is none.

use std::collections::BTreeMap;
use std::path::Path;

use super::input::{self, Files, STANDARD_INPUT};

/// The file that stands for each text which is no file, if any does.
pub(super) struct Anchors<'f>(BTreeMap<&'f str, Option<String>>);

/// A line and a column.
type Position = Option<(usize, usize)>;

impl<'f> Anchors<'f> {
    pub(super) fn of(files: &'f Files, standard_input: Option<&Path>) -> Self {
        let rendered =
            files.all.iter().filter_map(|it| Some((&*it.name, Some(it.rendering.as_ref()?.anchor.clone()))));
        Self(rendered.chain([(STANDARD_INPUT, standard_input.map(input::shown))]).collect())
    }

    /// Where to point for a position in a text. `None` if no file stands for it.
    pub(super) fn place<'a>(&'a self, name: &'a str, position: Position) -> Option<(&'a str, Position)> {
        match self.0.get(name) {
            Some(anchor) => Some((anchor.as_deref()?, Some((1, 1)))),
            None => Some((name, position)),
        }
    }
}
