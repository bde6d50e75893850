//! Annotations for GitHub Actions.

use super::diagnostic::Diagnostic;
use super::output::inert;
use super::patches;

/// One workflow command. Nothing from a manifest or a file name can end it or begin another.
pub(super) fn annotation(diagnostic: &Diagnostic) -> String {
    let mut properties = format!("title={}", diagnostic.rule.unwrap_or("unreadable input"));
    if diagnostic.file != super::input::STANDARD_INPUT {
        properties += &file_property(diagnostic.file);
        properties.extend(diagnostic.position.map(|(line, column)| format!(",line={line},col={column}")));
    }
    // The log shows only the message, so it repeats the place.
    let line = diagnostic.position.map(|(line, _)| format!(":{line}")).unwrap_or_default();
    let message = format!("{}{line}: {}", diagnostic.file, diagnostic.sentence());
    format!("::{} {properties}::{}", diagnostic.severity, escaped(&message))
}

pub(super) fn patch_notice(file: &str) -> String {
    format!("::notice title=Kustomize patch{}::{}", file_property(file), escaped(&patches::notice(file)))
}

fn file_property(file: &str) -> String {
    format!(",file={}", escaped(file).replace(':', "%3A").replace(',', "%2C"))
}

fn escaped(text: &str) -> String {
    inert(text).replace('%', "%25")
}
