use std::fmt;

use serde::Serialize;

use super::{Field, Fix, Span, text};

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A trap, a setting without effect, or a fault that the manifest alone cannot prove.
    Warning,
    /// The manifest as written fails, or silently defeats its evident intent.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One thing that is wrong with a resource.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// The name of the rule, in kebab case.
    pub rule: &'static str,
    /// Errors deny; warnings do not.
    pub severity: Severity,
    pub(crate) field: Field,
    /// The path in the broker's config, if the finding is about one.
    pub key: Option<String>,
    /// The line in the config text, from 1.
    pub line: Option<usize>,
    /// The column in that line, in characters from 1.
    pub column: Option<usize>,
    /// What is wrong, and what will happen.
    pub message: String,
    /// What to write instead.
    pub help: String,
    /// Where in the config text, from which `line` and `column` are worked out.
    #[serde(skip)]
    pub(crate) span: Option<Span>,
    /// Tells apart findings of one rule that share a field and a key. It is never shown.
    #[serde(skip)]
    pub(crate) subject: Option<String>,
    #[serde(skip)]
    pub(crate) fix: Option<Fix>,
    /// What is written is wrong whatever the rest of the resource says, so it holds for a patch too.
    #[serde(skip)]
    pub(crate) stands_alone: bool,
}

impl Finding {
    /// The path in the resource, such as `spec.config.data`.
    pub fn field(&self) -> String {
        self.field.to_string()
    }

    /// A finding that is yet to be given its rule's name.
    pub(crate) fn new(
        severity: Severity,
        field: &Field,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            rule: "",
            severity,
            field: field.clone(),
            key: None,
            line: None,
            column: None,
            message: message.into(),
            help: help.into(),
            span: None,
            subject: None,
            fix: None,
            stands_alone: false,
        }
    }

    pub(crate) fn error(field: &Field, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(Severity::Error, field, message, help)
    }

    pub(crate) fn warning(field: &Field, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::new(Severity::Warning, field, message, help)
    }

    /// Names the rule of a finding that is made outside the rules.
    #[cfg(feature = "manifest")]
    pub(crate) fn of_rule(self, rule: &'static str) -> Self {
        Self { rule, ..self }
    }

    pub(crate) fn with_key(self, key: &str) -> Self {
        Self { key: Some(text::shown(key).into_owned()), ..self }
    }

    pub(crate) fn with_span(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    pub(crate) fn with_subject(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub(crate) fn with_fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub(crate) fn standing_alone(self, stands_alone: bool) -> Self {
        Self { stands_alone, ..self }
    }

    /// Turns an error into a warning that says why it does not deny.
    pub(crate) fn soften(&mut self, reason: &str) {
        self.severity = Severity::Warning;
        self.message = format!("{reason}: {}", self.message);
    }

    /// What makes this the same finding in another revision of the resource: never its line.
    pub(crate) fn identity(&self) -> String {
        let (key, subject) = (self.key.as_deref(), self.subject.as_deref());
        [self.rule, &self.field.identity(), key.unwrap_or_default(), subject.unwrap_or_default()].join("\0")
    }
}
