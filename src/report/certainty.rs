use super::Severity;

/// Whether something holds for all, some or none of the releases that a manifest may stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    Never,
    Maybe,
    Always,
}

impl Certainty {
    pub(crate) fn of(holds: bool) -> Self {
        if holds { Self::Always } else { Self::Never }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        self.min(other)
    }

    /// Only what is proven may deny.
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Always => Some(Severity::Error),
            Self::Maybe => Some(Severity::Warning),
            Self::Never => None,
        }
    }
}
