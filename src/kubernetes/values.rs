//! Single values, each with the field in which it is written, or would be.

use super::Part;
use crate::report::Field;

#[derive(Debug, Clone)]
pub(crate) struct Text<'a> {
    pub field: Field,
    /// `None` if it is unset, ill-typed or left to Flux.
    pub value: Option<&'a str>,
    /// With Flux's variables in it.
    pub as_written: Option<&'a str>,
    pub is_set: bool,
}

impl<'a> From<Part<'a>> for Text<'a> {
    fn from(part: Part<'a>) -> Self {
        Self { value: part.text(), as_written: part.json.as_str(), is_set: part.is_set(), field: part.field }
    }
}

impl<'a> Text<'a> {
    /// Whether Go reads it as an empty string.
    pub(crate) fn is_blank(&self) -> bool {
        !self.is_set || self.value == Some("")
    }

    /// The value, if it is known and not empty.
    pub(crate) fn filled(&self) -> Option<&'a str> {
        self.value.filter(|value| !value.is_empty())
    }

    pub(crate) fn is_left_to_flux(&self) -> bool {
        self.as_written.is_some() && self.value.is_none()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Number {
    pub field: Field,
    /// `None` if it is unset or no whole number.
    pub value: Option<i64>,
}

impl From<Part<'_>> for Number {
    fn from(part: Part) -> Self {
        Self { value: part.json.as_i64(), field: part.field }
    }
}

/// A port by its number or its name, or a budget.
#[derive(Debug, Clone)]
pub(crate) struct IntOrString<'a> {
    pub field: Field,
    pub number: Option<i64>,
    pub text: Option<&'a str>,
}

impl<'a> From<Part<'a>> for IntOrString<'a> {
    fn from(part: Part<'a>) -> Self {
        Self { number: part.json.as_i64(), text: part.text(), field: part.field }
    }
}

/// A number of pods, or a share of them.
#[derive(Clone, Copy)]
pub(crate) enum Budget {
    Pods(i64),
    Percent(i64),
}

impl Budget {
    pub(crate) fn read(written: &IntOrString) -> Option<Self> {
        let digits = |text: &str| {
            text.strip_suffix('%')
                .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?
                .parse()
                .ok()
        };
        written.number.map(Self::Pods).or_else(|| written.text.and_then(digits).map(Self::Percent))
    }

    /// Kubernetes rounds a share up.
    pub(crate) fn of(self, replicas: i64) -> i64 {
        match self {
            Self::Pods(count) => count,
            Self::Percent(share) => share.saturating_mul(replicas).saturating_add(99) / 100,
        }
    }
}

/// Labels, annotations or a selector.
pub(crate) struct TextMap<'a>(pub(super) Part<'a>);

impl<'a> TextMap<'a> {
    pub(crate) fn field(&self) -> &Field {
        &self.0.field
    }

    pub(crate) fn get(&self, key: &str) -> Text<'a> {
        self.0.child(&self.0.json[key], self.0.field.key(key.to_owned())).into()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'a str, Text<'a>)> + use<'a> {
        self.0.entries().into_iter().map(|(key, value)| (key, value.into()))
    }
}
