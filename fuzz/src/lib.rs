//! The invariants that the property tests check, shared with the fuzz targets.

#[path = "../../tests/properties/invariants.rs"]
pub mod invariants;

use invariants::Releases;

/// The first byte picks the releases, and the rest is the text.
pub fn text_and_releases(input: &[u8]) -> Option<(&str, Releases)> {
    let (&first, rest) = input.split_first()?;
    Some((str::from_utf8(rest).ok()?, Releases(first)))
}
