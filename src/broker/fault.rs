//! What the broker's own check says about a config.

use super::Builds;
use super::schema::TypeId;
use crate::hocon::{self, Origin};

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    /// The path in the schema, with arrays counted from 1.
    pub path: Vec<String>,
    /// The path as it was written, without the levels that a converter adds.
    pub key: String,
    /// Where the value was set; for a missing one, where the object that lacks it was.
    pub origin: Origin,
    pub builds: Builds,
}

#[derive(Debug, Clone)]
pub(crate) enum FaultKind {
    UnknownKey {
        within: TypeId,
    },
    /// `written` serves to suggest a correction, and is never shown.
    Invalid {
        expected: Expected,
        written: Option<String>,
    },
    Missing(Option<Expected>),
    Conflict(Conflict),
    License(LicenseFault),
    VariableCrash(Crash),
    // The broker starts in spite of the rest.
    UnknownRoot,
    Deprecated,
    IgnoredVariable,
    ChangedVariable(Change),
    /// The value is beyond what this policy reads, and counts as unknown.
    VariableOverLimit(Box<hocon::Error>),
}

#[derive(Debug, Clone)]
pub(crate) enum Expected {
    Type(TypeId),
    OneOf(Vec<&'static str>),
    /// What a converter or validator asks for, to follow "write".
    Described(&'static str),
    /// The key is at fault: it names an entry of a map.
    Name,
}

/// Settings that are each valid, but not together.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Conflict {
    /// Follows the key in a sentence.
    pub problem: &'static str,
    pub help: &'static str,
    /// One side of it is not written, so input that the manifest does not show may settle it.
    pub rests_on_default: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LicenseFault {
    Malformed,
    /// `default` or `evaluation`, in a release that does not know the word yet.
    WordTooNew,
    /// The start script reads the variable as it is, quotes included.
    QuotedVariable,
}

/// Why applying a variable stops the boot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Crash {
    IndexBelowOne,
    IndexAfterGap {
        length: usize,
    },
    /// The value is an optional substitution, which leaves nothing.
    NoValue,
    BadFloat,
    BeyondLatin1,
}

/// How reading a value as HOCON changes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    CutAtComment,
    SpacesDropped,
    LinesJoined,
    /// Such as `007` or `123=`.
    Reread,
}

impl Crash {
    /// Whether the variable's value is at fault, rather than its name.
    pub(super) fn lies_in_value(self) -> bool {
        !matches!(self, Self::IndexBelowOne | Self::IndexAfterGap { .. })
    }
}

impl FaultKind {
    /// Whether a further setting, which the manifest may not show, could put it right.
    pub(crate) fn rests_on_absence(&self) -> bool {
        match self {
            Self::Conflict(conflict) => conflict.rests_on_default,
            kind => matches!(kind, Self::Missing(_) | Self::VariableCrash(Crash::IndexAfterGap { .. })),
        }
    }

    pub(crate) fn is_fatal(&self) -> bool {
        !matches!(
            self,
            Self::UnknownRoot
                | Self::Deprecated
                | Self::IgnoredVariable
                | Self::ChangedVariable(_)
                | Self::VariableOverLimit(_)
        )
    }
}

impl Fault {
    pub(super) fn new(kind: FaultKind, path: Vec<String>, origin: Origin, builds: Builds) -> Self {
        Self { kind, key: path.join("."), path, origin, builds }
    }
}
