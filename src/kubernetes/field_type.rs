//! The types that a CRD gives its fields, as the API server checks them.

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldType {
    String,
    Integer,
    List,
    Mapping,
    #[cfg(feature = "manifest")]
    Boolean,
    #[cfg(feature = "manifest")]
    IntOrString,
}

impl FieldType {
    pub(crate) fn fits(self, value: &Value) -> bool {
        // Go reads `2.0` as a whole number.
        let is_integer = value.is_i64()
            || value.is_f64() && value.as_f64().is_some_and(|it| it.fract() == 0.0 && it.abs() < 1e15);
        match self {
            Self::String => value.is_string(),
            Self::Integer => is_integer,
            Self::List => value.is_array(),
            Self::Mapping => value.is_object(),
            #[cfg(feature = "manifest")]
            Self::Boolean => value.is_boolean(),
            #[cfg(feature = "manifest")]
            Self::IntOrString => is_integer || value.is_string(),
        }
    }

    /// Follows "must be".
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Integer => "a whole number",
            Self::List => "a list",
            Self::Mapping => "a mapping",
            #[cfg(feature = "manifest")]
            Self::Boolean => "`true` or `false`",
            #[cfg(feature = "manifest")]
            Self::IntOrString => "a whole number or a string",
        }
    }
}
