//! Findings and problems in the manner of a compiler.

use std::io;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::output::{self, harmless};
use crate::manifest::{Identity, Problem, lines};
use crate::report::{Finding, Severity, Span};

/// A finding or a problem, with the file that it is in.
pub(super) struct Diagnostic<'d> {
    pub file: &'d str,
    pub rule: Option<&'static str>,
    pub severity: Severity,
    pub position: Option<(usize, usize)>,
    pub span: Option<Span>,
    /// The resource and the field.
    pub subject: Option<(&'d Identity, String)>,
    pub message: &'d str,
    pub help: &'d str,
    /// Names the other resources that have it.
    pub also_in: Option<String>,
}

impl<'d> Diagnostic<'d> {
    pub(super) fn of_finding(file: &'d str, resource: &'d Identity, finding: &'d Finding) -> Self {
        Self {
            file: finding.file.as_deref().unwrap_or(file),
            rule: Some(finding.rule),
            severity: finding.severity,
            position: finding.line.zip(finding.column),
            span: finding.span,
            subject: Some((resource, finding.field())),
            message: &finding.message,
            help: &finding.help,
            also_in: None,
        }
    }

    pub(super) fn of_problem(file: &'d str, problem: &'d Problem) -> Self {
        Self {
            file,
            rule: None,
            severity: Severity::Error,
            position: problem.line.zip(problem.column),
            span: problem.span,
            subject: None,
            message: &problem.message,
            help: problem.help,
            also_in: None,
        }
    }

    /// Everything but the rule and the position, for formats that have their own places for those.
    pub(super) fn sentence(&self) -> String {
        let subject = self.subject.as_ref().map(|(resource, field)| format!("{resource}, {field}: "));
        format!("{}{}; {}", subject.unwrap_or_default(), self.message, self.help)
    }

    /// `source` is the file's text, if its lines may be shown.
    pub(super) fn render(&self, source: Option<&str>, has_colour: bool) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut title = level.primary_title(harmless(self.message));
        if let Some(rule) = self.rule {
            title = title.id(rule);
        }
        let file = harmless(self.file);
        let mut group = match (self.position, source.zip(self.span)) {
            (Some((line, _)), Some((source, span))) => {
                let (shown, marked) = source_line(source, span);
                title.element(
                    Snippet::source(shown)
                        .path(file)
                        .line_start(line)
                        .annotation(AnnotationKind::Primary.span(marked.range())),
                )
            }
            (Some((line, column)), None) => title.element(Origin::path(file).line(line).char_column(column)),
            (None, _) => title.element(Origin::path(file)),
        };
        if let Some((resource, field)) = &self.subject {
            let place = if field.is_empty() {
                format!("in {resource}")
            } else {
                format!("in {resource}, at {field}")
            };
            group = group.element(Level::NOTE.message(harmless(&place).into_owned()));
        }
        if let Some(others) = &self.also_in {
            group = group.element(Level::NOTE.message(harmless(others)));
        }
        let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.element(Level::HELP.message(harmless(self.help)))])
    }

    /// Writes to standard error.
    pub(super) fn report(&self) {
        output::note(&format!("{}\n", self.render(None, output::has_colour(&io::stderr()))));
    }
}

/// The line on which a span begins, and the part of the span in it. Each character keeps its column.
fn source_line(source: &str, span: Span) -> (String, Span) {
    let (start, end) = (lines::start(source, span.start()), lines::end(source, span.start()));
    let marked_end = span.end().clamp(span.start(), end.max(span.start()));
    let shown = |from, to| output::harmless_source(Span::new(from, to).of(source));
    let (before, marked) = (shown(start, span.start()), shown(span.start(), marked_end));
    let mark = Span::new(before.len(), before.len() + marked.len());
    (output::harmless_source(&(before + &marked + &shown(marked_end, end))), mark)
}

/// What stops a command as a whole.
pub(super) enum Failure {
    Plain(String),
    InFile(String, Problem),
}

impl Failure {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self::Plain(message.into())
    }

    pub(super) fn sentence(&self) -> String {
        match self {
            Self::Plain(message) => message.clone(),
            Self::InFile(file, problem) => {
                format!("{file}: {}", Diagnostic::of_problem(file, problem).sentence())
            }
        }
    }

    pub(super) fn report(&self) {
        match self {
            Self::Plain(message) => output::note(&format!("error: {}", harmless(message))),
            Self::InFile(file, problem) => Diagnostic::of_problem(file, problem).report(),
        }
    }
}
