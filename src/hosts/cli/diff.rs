//! What `fix` would change.

use similar::{ChangeTag, TextDiff};

use super::output::{inert, inert_source};
use crate::report::secrecy;

/// A unified diff without context, since the neighbouring lines may hold passwords.
pub(super) fn diff(file: &str, old: &str, new: &str, shows_secrets: bool) -> String {
    if old == new {
        return String::new();
    }
    let mut diff = format!("--- {0}\n+++ {0}\n", inert(file));
    for hunk in TextDiff::from_lines(old, new).unified_diff().context_radius(0).iter_hunks() {
        diff += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes().filter(|change| change.tag() != ChangeTag::Equal) {
            let line = change.value().trim_end_matches('\n');
            diff += &if shows_secrets || !may_hold_secret(line) {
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

/// A whole config can be on one line, a URL can hold a login, and a `value` says nothing of what it is.
fn may_hold_secret(line: &str) -> bool {
    let mut words = line.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    line.contains("://") && line.contains('@')
        || words.any(|word| secrecy::is_sensitive_name(word) || ["value", "Authorization"].contains(&word))
}
