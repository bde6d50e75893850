use super::{Error, ErrorKind, MAX_EXPANDED_BYTES};
use crate::report::Span;

/// The bytes that texts may still grow to through substitutions. All the texts of a resource share one, since a limit
/// on each would let a request multiply it by the number of its variables.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) const WHOLE: Self = Self(MAX_EXPANDED_BYTES);
    /// For a text in which no substitution is meant.
    pub(crate) const NONE: Self = Self(0);

    /// A text's own bytes count, but never keep it from being read.
    pub(super) fn count_text(&mut self, text: &str) {
        self.0 = self.0.saturating_sub(text.len());
    }

    /// Once it is overdrawn, every later substitution is refused at once.
    pub(super) fn spend(&mut self, bytes: usize, span: Span) -> Result<(), Error> {
        let left = self.0.checked_sub(bytes);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(Error::new(ErrorKind::TooLargeExpanded, span))
    }
}
