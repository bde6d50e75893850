//! The vocabulary in which every layer says what it found.

mod certainty;
mod field;
mod finding;
mod fix;
mod identity;

pub(crate) mod secrecy;
mod shown;
mod span;
pub(crate) mod text;

pub(crate) use certainty::Certainty;
pub(crate) use field::{Field, Holder, Step};
pub use finding::{Finding, Severity};
pub use fix::AppliedFix;
pub(crate) use fix::{Edit, Fix, FixScope};
pub(crate) use identity::{About, Fingerprint, Tally};
pub use shown::Shown;
pub(crate) use shown::{Showable, say};
pub(crate) use span::LineIndex;
pub use span::Span;
