//! Annotations for GitHub Actions.

use super::diagnostic::Diagnostic;
use super::notices::Notice;
use super::output::harmless;

/// One workflow command. Nothing from a manifest or a file name can end it or begin another.
pub(super) fn annotation(diagnostic: &Diagnostic) -> String {
    let mut properties = format!("title={}", diagnostic.rule.unwrap_or("unreadable input"));
    if let Some(file) = file_property(diagnostic.file) {
        properties += &file;
        properties.extend(diagnostic.position.map(|(line, column)| format!(",line={line},col={column}")));
    }
    // The log shows only the message, so it repeats the place.
    let line = diagnostic.position.map(|(line, _)| format!(":{line}")).unwrap_or_default();
    let message = format!("{}{line}: {}", diagnostic.file, diagnostic.sentence());
    format!("::{} {properties}::{}", diagnostic.severity, escaped(&message))
}

pub(super) fn notice(Notice { file, title, sentence }: &Notice) -> String {
    format!("::notice title={title}{}::{}", file_property(file).unwrap_or_default(), escaped(sentence))
}

pub(super) fn warning(sentence: &str) -> String {
    format!("::warning::{}", escaped(sentence))
}

fn file_property(file: &str) -> Option<String> {
    (file != super::input::STANDARD_INPUT)
        .then(|| format!(",file={}", escaped(file).replace(':', "%3A").replace(',', "%2C")))
}

fn escaped(text: &str) -> String {
    harmless(text).replace('%', "%25")
}
