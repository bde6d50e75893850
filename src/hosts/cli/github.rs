//! Annotations for GitHub Actions.

use super::anchors::Anchors;
use super::diagnostic::Diagnostic;
use super::notices::Notice;
use super::output::harmless;

/// One workflow command. Nothing from a manifest or a file name can end it or begin another.
pub(super) fn annotation(diagnostic: &Diagnostic, anchors: &Anchors) -> String {
    let mut properties = format!("title={}", diagnostic.rule.unwrap_or("unreadable input"));
    if let Some((file, position)) = anchors.place(diagnostic.file, diagnostic.position) {
        properties += &file_property(file);
        properties.extend(position.map(|(line, column)| format!(",line={line},col={column}")));
    }
    // The log shows only the message, so it repeats the place.
    let line = diagnostic.position.map(|(line, _)| format!(":{line}")).unwrap_or_default();
    let message = format!("{}{line}: {}", diagnostic.file, diagnostic.sentence());
    format!("::{} {properties}::{}", diagnostic.severity, escaped(&message))
}

pub(super) fn notice(Notice { file, title, sentence }: &Notice, anchors: &Anchors) -> String {
    let place = anchors.place(file, None).map(|(file, _)| file_property(file));
    format!("::notice title={title}{}::{}", place.unwrap_or_default(), escaped(sentence))
}

pub(super) fn warning(sentence: &str) -> String {
    format!("::warning::{}", escaped(sentence))
}

fn file_property(file: &str) -> String {
    format!(",file={}", escaped(file).replace(':', "%3A").replace(',', "%2C"))
}

fn escaped(text: &str) -> String {
    harmless(text).replace('%', "%25")
}
