use std::borrow::Cow;
use std::fmt::{self, Write};
use std::sync::Arc;

use serde_json::Value;

use super::text;

/// A path in a resource, such as `spec.coreTemplate.spec.env[2]`. The default is the resource itself.
///
/// It is a shared list, because many paths are made while reading and few are ever shown.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Field(Option<Arc<(Field, Step)>>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Step {
    Key(Cow<'static, str>),
    /// `name` tells which item this is even after others were inserted before it.
    Item {
        index: usize,
        name: Option<String>,
    },
}

impl Field {
    /// A path of plain keys, such as `spec.image`.
    pub(crate) fn at(dotted: &'static str) -> Self {
        dotted.split('.').fold(Self::default(), |field, key| field.key(key))
    }

    pub(crate) fn key(&self, key: impl Into<Cow<'static, str>>) -> Self {
        self.then(Step::Key(key.into()))
    }

    pub(crate) fn item(&self, index: usize, name: Option<String>) -> Self {
        self.then(Step::Item { index, name })
    }

    fn then(&self, step: Step) -> Self {
        Self(Some(Arc::new((self.clone(), step))))
    }

    /// The steps from the resource down.
    pub(crate) fn steps(&self) -> Vec<&Step> {
        let mut steps = Vec::new();
        let mut field = self;
        while let Some(link) = &field.0 {
            steps.push(&link.1);
            field = &link.0;
        }
        steps.reverse();
        steps
    }

    /// The field above this one, and the step from there.
    pub(crate) fn split_last(&self) -> Option<&(Field, Step)> {
        self.0.as_deref()
    }

    /// This field's value in a resource, creating the objects above it. `None` if an ill-typed value is in the way.
    pub(crate) fn place_in<'v>(&self, object: &'v mut Value) -> Option<&'v mut Value> {
        self.steps().into_iter().try_fold(object, |value, step| match step {
            Step::Key(key) => (value.is_object() || value.is_null()).then(|| &mut value[&**key]),
            Step::Item { index, .. } => value.get_mut(index),
        })
    }

    /// The path with items given by name, so that reordering a list does not make an old fault new.
    pub(crate) fn identity(&self) -> String {
        let mut identity = String::new();
        for step in self.steps() {
            identity.push('/');
            match step {
                Step::Key(key) => identity.push_str(key),
                Step::Item { name: Some(name), .. } => identity.push_str(name),
                Step::Item { index, name: None } => identity.push_str(&index.to_string()),
            }
        }
        identity
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |key: &str| {
            !key.is_empty() && key.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b))
        };
        for (position, step) in self.steps().into_iter().enumerate() {
            match step {
                Step::Key(key) if is_plain(key) => {
                    if position > 0 {
                        out.write_char('.')?;
                    }
                    out.write_str(&text::shown(key))?;
                }
                Step::Key(key) => write!(out, "[\"{}\"]", text::shown(key))?,
                Step::Item { index, .. } => write!(out, "[{index}]")?,
            }
        }
        Ok(())
    }
}

impl serde::Serialize for Field {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
