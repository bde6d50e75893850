//! The broker's own check of a config: first each key and value against the schema, then the whole.

pub(super) mod converters;
mod license;
mod scalar;
mod union;
mod units;
pub(super) mod validators;
mod walk;
mod whole;

pub(super) use license::is_signed_form;
#[cfg(test)]
pub(super) use scalar::refusing;
pub(super) use union::members_for;
#[cfg(feature = "manifest")]
pub(super) use union::members_so_far;
pub(crate) use units::bytes;
pub(super) use walk::{indexed_elements, spelled, value_of_type};
pub(super) use whole::whole_config;

use super::schema::TypeId;
use super::{Builds, Conflict, Expected, FaultKind};
use crate::hocon::Node;

/// Rewrites a value before it is checked against the given type. The value is never null or unknown.
pub(super) type Converter = fn(&Node, TypeId, Builds) -> Conversion;
pub(super) type Conversion = Result<Converted, Refusal>;

/// Judges a value that has its type. Any part of it may be unknown, and that part must pass.
pub(super) type Validator = fn(&Node) -> Validation;
pub(super) type Validation = Result<(), Refusal>;

pub(super) enum Converted {
    Same,
    To(Node),
    /// The type is not checked.
    Accepted,
}

pub(super) struct Refusal {
    kind: FaultKind,
    /// The path from the value to the part of it that is at fault.
    below: Vec<String>,
    builds: Builds,
}

impl Refusal {
    fn new(kind: FaultKind) -> Self {
        Self { kind, below: Vec::new(), builds: Builds::ALL }
    }

    /// `demand` follows the word "write".
    fn invalid(demand: &'static str) -> Self {
        Self::new(FaultKind::Invalid { expected: Expected::Described(demand), written: None })
    }

    fn missing() -> Self {
        Self::new(FaultKind::Missing(None))
    }

    fn conflict(problem: &'static str, help: &'static str, rests_on_default: bool) -> Self {
        Self::new(FaultKind::Conflict(Conflict { problem, help, rests_on_default }))
    }

    /// Puts a dotted path before the part at fault.
    fn at(self, dotted: &str) -> Self {
        Self { below: dotted.split('.').map(String::from).chain(self.below).collect(), ..self }
    }

    /// Puts the name of a map's entry, which may hold dots, before the part at fault.
    fn under(mut self, name: &str) -> Self {
        self.below.insert(0, name.into());
        self
    }

    fn only(self, builds: Builds) -> Self {
        Self { builds, ..self }
    }
}

fn demand(is_met: bool, demand: &'static str) -> Validation {
    if is_met { Ok(()) } else { Err(Refusal::invalid(demand)) }
}
