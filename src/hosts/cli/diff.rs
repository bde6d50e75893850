//! What `fix` would change.

use similar::{ChangeTag, DiffableStr, TextDiff};

use super::output::{inert, inert_source};
use crate::report::secrecy;

/// A unified diff without context, since the neighbouring lines may hold passwords.
pub(super) fn diff(file: &str, old: &str, new: &str, shows_secrets: bool) -> String {
    if old == new {
        return String::new();
    }
    let [old_lines, new_lines] = [old, new].map(|text| text.tokenize_lines());
    let mut diff = format!("--- {0}\n+++ {0}\n", inert(file));
    for hunk in TextDiff::from_lines(old, new).unified_diff().context_radius(0).iter_hunks() {
        diff += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes().filter(|change| change.tag() != ChangeTag::Equal) {
            let line = change.value().trim_end_matches('\n');
            let above = change.old_index().map_or_else(
                || &new_lines[..=change.new_index().unwrap_or_default()],
                |at| &old_lines[..=at],
            );
            diff += &if shows_secrets || !may_hold_secret(line) && !is_header(above) {
                format!("{}{}\n", change.tag(), inert_source(line))
            } else {
                format!("{}(this line may hold a secret; --show-source shows it)\n", change.tag())
            };
            if change.missing_newline() {
                diff += "\\ No newline at end of file\n";
            }
        }
    }
    diff
}

/// A whole config can be on one line, a URL can hold a login, and neither a `value` nor a line without
/// a key says what it is.
fn may_hold_secret(line: &str) -> bool {
    let mut words = line.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let is_bare_value = !line.split('"').next().unwrap_or_default().contains([':', '=', '{'])
        && line.contains(char::is_alphanumeric);
    is_bare_value
        || line.contains("://") && line.contains('@')
        || words.any(|word| {
            secrecy::is_sensitive_name(word) || ["value", "headers", "Authorization"].contains(&word)
        })
}

/// Whether the last of these lines lies in a block of `headers`, whose names are the user's own.
fn is_header(lines: &[&str]) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let Some((line, above)) = lines.split_last() else { return false };
    above
        .iter()
        .rfind(|other| indent(other) < indent(line) && !other.trim().is_empty())
        .is_some_and(|parent| parent.contains("headers"))
}
