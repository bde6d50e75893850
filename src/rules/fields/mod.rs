//! The resource's own fields, against its CRD. Most of these faults show only in a file, and `manifest` finds them.

mod conflicting_fields;
mod field_type;
mod field_value;
mod number_out_of_range;
mod placeholder_lost_to_flux;
mod required_field;
mod unknown_field;
mod unreadable_field;
mod unserved_api_version;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    unserved_api_version::RULE,
    unknown_field::RULE,
    field_type::RULE,
    field_value::RULE,
    required_field::RULE,
    conflicting_fields::RULE,
    unreadable_field::RULE,
    number_out_of_range::RULE,
    placeholder_lost_to_flux::RULE,
];

#[cfg(feature = "manifest")]
pub(crate) const UNSERVED_API_VERSION: &str = unserved_api_version::RULE.name;
#[cfg(feature = "manifest")]
pub(crate) const UNKNOWN_FIELD: &str = unknown_field::RULE.name;
#[cfg(feature = "manifest")]
pub(crate) const FIELD_TYPE: &str = field_type::RULE.name;
#[cfg(feature = "manifest")]
pub(crate) const FIELD_VALUE: &str = field_value::RULE.name;
#[cfg(feature = "manifest")]
pub(crate) const REQUIRED_FIELD: &str = required_field::RULE.name;
#[cfg(feature = "manifest")]
pub(crate) const CONFLICTING_FIELDS: &str = conflicting_fields::RULE.name;
#[cfg(feature = "manifest")]
pub(crate) const PLACEHOLDER_LOST_TO_FLUX: &str = placeholder_lost_to_flux::RULE.name;
