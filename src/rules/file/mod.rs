//! What the API server prunes or refuses before a policy is asked. The checks are in `manifest`.

mod conflicting_fields;
mod field_type;
mod field_value;
mod required_field;
mod unknown_field;
mod unserved_api_version;

use super::Rule;

pub(super) const RULES: &[Rule] = &[
    unserved_api_version::RULE,
    unknown_field::RULE,
    field_type::RULE,
    field_value::RULE,
    required_field::RULE,
    conflicting_fields::RULE,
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
