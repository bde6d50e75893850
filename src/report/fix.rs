use serde::Serialize;
use serde_json::Value;

use super::{Field, Shown, Span};

/// The change that removes a finding.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fix {
    pub scope: FixScope,
    /// What was done, in the past tense: "set 2 core replicas".
    pub summary: Shown,
    pub edits: Vec<Edit>,
}

/// Where a fix may be applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FixScope {
    /// A constant or a removal, which cannot go stale: admission applies it under `mutate`.
    Default,
    /// Derived from other fields. `kubectl apply` would keep a stored copy of it, so only files get it.
    File,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Edit {
    /// Sets a field, creating the objects above it.
    Set(Field, Value),
    Remove(Field),
    /// Replaces a part of the string in a field.
    Splice(Field, Span, String),
    /// Adds a whole line to the end of the string in a field.
    AppendLine(Field, String),
}

impl Fix {
    pub(crate) fn at_admission(summary: impl Into<Shown>, edits: Vec<Edit>) -> Self {
        Self { scope: FixScope::Default, summary: summary.into(), edits }
    }

    pub(crate) fn for_files(summary: impl Into<Shown>, edits: Vec<Edit>) -> Self {
        Self { scope: FixScope::File, summary: summary.into(), edits }
    }
}

/// A fix that was made to a resource.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AppliedFix {
    /// The rule whose finding it removed.
    pub rule: &'static str,
    /// The field that the finding was about.
    pub field: String,
    /// What was done.
    pub summary: String,
}
