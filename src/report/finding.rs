use std::fmt;
use std::hash::Hash;

use serde::Serialize;

use super::{About, Field, Fingerprint, Fix, Showable, Shown, Span};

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

impl Showable for Severity {}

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
    /// The file that `line` and `column` are in, if the finding lies in another object than the resource.
    #[cfg(feature = "manifest")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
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
    /// The whole path, if the fault lies in another object. `span` is then in the text at the end of that path.
    #[serde(skip)]
    pub(crate) in_neighbour: Option<Field>,
    #[serde(skip)]
    pub(crate) about: About,
    /// A key of the field that is not named, because it may be a piece of a secret. It serves only to find the line.
    #[cfg(feature = "manifest")]
    #[serde(skip)]
    pub(crate) unnamed_key: Option<String>,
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
        message: impl Into<Shown>,
        help: impl Into<Shown>,
    ) -> Self {
        Self {
            rule: "",
            severity,
            field: field.clone(),
            key: None,
            #[cfg(feature = "manifest")]
            file: None,
            line: None,
            column: None,
            message: message.into().into(),
            help: help.into().into(),
            span: None,
            in_neighbour: None,
            about: About::Field,
            #[cfg(feature = "manifest")]
            unnamed_key: None,
            fix: None,
            stands_alone: false,
        }
    }

    pub(crate) fn error(field: &Field, message: impl Into<Shown>, help: impl Into<Shown>) -> Self {
        Self::new(Severity::Error, field, message, help)
    }

    pub(crate) fn warning(field: &Field, message: impl Into<Shown>, help: impl Into<Shown>) -> Self {
        Self::new(Severity::Warning, field, message, help)
    }

    /// Names the rule of a finding that is made outside the rules.
    #[cfg(feature = "manifest")]
    pub(crate) fn of_rule(self, rule: &'static str) -> Self {
        Self { rule, ..self }
    }

    /// For a key that the schema vouches for.
    pub(crate) fn with_key(self, key: &str) -> Self {
        self.with_shown_key(Some(Shown::name(key)))
    }

    pub(crate) fn with_shown_key(self, key: Option<Shown>) -> Self {
        Self { key: key.map(String::from), ..self }
    }

    pub(crate) fn with_span(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    pub(crate) fn about(self, about: About) -> Self {
        Self { about, ..self }
    }

    /// Says which of several faults of its field this is.
    pub(crate) fn about_fault(self, fault: impl Hash) -> Self {
        self.about(About::Fault(Fingerprint::of(fault)))
    }

    /// For a fault of two things, either of which may be the one that is pointed at.
    pub(crate) fn about_clash(self, contested: impl Hash) -> Self {
        self.about(About::Faults(vec![Fingerprint::of(contested)]))
    }

    pub(crate) fn with_fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub(crate) fn standing_alone(self, stands_alone: bool) -> Self {
        Self { stands_alone, ..self }
    }

    /// If its field goes on in another object, keeps only the resource's part there, and names the object.
    pub(crate) fn name_neighbour(&mut self) {
        let whole = self.field.clone();
        let Some((own, holder)) = whole.departure() else { return };
        // An object that the resource does not name, such as a Service, has only its own fields.
        if own.split_last().is_some() {
            self.field = own.clone();
            self.message = format!("in {holder}: {}", self.message);
        }
        (self.in_neighbour, self.fix) = (Some(whole), None);
    }

    /// Turns an error into a warning that says why it does not deny.
    pub(crate) fn soften(&mut self, reason: &'static str) {
        self.severity = Severity::Warning;
        self.message = format!("{reason}: {}", self.message);
    }
}
