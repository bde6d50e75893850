//! What `fix` or `migrate` would change.

use similar::{ChangeTag, DiffableStr, TextDiff};

use super::output::{harmless, harmless_source};
use crate::report::secrecy::{FileLines, KnownLines};

const HIDDEN: &str = "(this line may hold a secret; --show-source shows it)";

/// A unified diff without context, since the neighbouring lines may hold passwords.
pub(super) fn diff(file: &str, old: &str, new: &str, shows_secrets: bool, known: &KnownLines) -> String {
    if old == new {
        return String::new();
    }
    let [old_lines, new_lines] = [old, new].map(|text| FileLines::new(&text.tokenize_lines(), known));
    let mut diff = format!("--- {0}\n+++ {0}\n", harmless(file));
    for hunk in TextDiff::from_lines(old, new).unified_diff().context_radius(0).iter_hunks() {
        diff += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes().filter(|change| change.tag() != ChangeTag::Equal) {
            let shown = match change.old_index() {
                Some(index) => old_lines.shown(index),
                None => change.new_index().and_then(|index| new_lines.shown(index)),
            };
            let line =
                if shows_secrets { Some(change.value().trim_end_matches('\n')) } else { shown.as_deref() };
            diff += &format!("{}{}\n", change.tag(), harmless_source(line.unwrap_or(HIDDEN)));
            if change.missing_newline() {
                diff += "\\ No newline at end of file\n";
            }
        }
    }
    diff
}
