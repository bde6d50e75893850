//! Annotations for GitHub Actions.

use super::diagnostic::Diagnostic;
use super::output::inert;

/// One workflow command. Nothing from a manifest or a file name can end it or begin another.
pub(super) fn annotation(diagnostic: &Diagnostic) -> String {
    let mut properties = format!("title={}", diagnostic.rule.unwrap_or("unreadable input"));
    if diagnostic.file != super::input::STANDARD_INPUT {
        properties += &format!(",file={}", escaped(diagnostic.file).replace(':', "%3A").replace(',', "%2C"));
        properties.extend(diagnostic.position.map(|(line, column)| format!(",line={line},col={column}")));
    }
    // The log shows only the message, so it repeats the place.
    let line = diagnostic.position.map(|(line, _)| format!(":{line}")).unwrap_or_default();
    let message = format!("{}{line}: {}", diagnostic.file, diagnostic.sentence());
    format!("::{} {properties}::{}", diagnostic.severity, escaped(&message))
}

fn escaped(text: &str) -> String {
    inert(text).replace('%', "%25")
}
