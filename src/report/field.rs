use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::{Fingerprint, Showable, Shown};

/// A path in a resource, such as `spec.coreTemplate.spec.env[2]`. The default is the resource itself.
///
/// It is a shared list, because many paths are made while reading and few are ever shown.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Field(Option<Arc<(Field, Step)>>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Step {
    Key(Cow<'static, str>),
    /// `label` tells which item this is, wherever it moves in its list.
    Item {
        index: usize,
        label: Fingerprint,
    },
    /// The path so far names another object, and goes on in that one.
    Into(Arc<Holder>),
}

/// An object beside the resource, such as a ConfigMap, that holds what a finding is about.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Holder {
    pub kind: &'static str,
    pub name: Shown,
    /// Tells the host which of its objects this is.
    pub id: usize,
}

impl Showable for Holder {}
impl Showable for Arc<Holder> {}

impl fmt::Display for Holder {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} `{}`", self.kind, self.name)
    }
}

impl Field {
    /// A path of plain keys, such as `spec.image`.
    pub(crate) fn at(dotted: &'static str) -> Self {
        dotted.split('.').fold(Self::default(), |field, key| field.key(key))
    }

    pub(crate) fn key(&self, key: impl Into<Cow<'static, str>>) -> Self {
        self.then(Step::Key(key.into()))
    }

    pub(crate) fn item(&self, index: usize, item: &Value) -> Self {
        self.then(Step::Item { index, label: label(item) })
    }

    /// A path that begins at this field.
    #[cfg(feature = "manifest")]
    pub(crate) fn join(&self, below: &Self) -> Self {
        below.steps().into_iter().fold(self.clone(), |field, step| field.then(step.clone()))
    }

    pub(crate) fn leading_to(&self, holder: &Arc<Holder>) -> Self {
        self.then(Step::Into(Arc::clone(holder)))
    }

    /// If it goes on in another object: the part in the resource, and that object.
    pub(crate) fn departure(&self) -> Option<(&Self, &Arc<Holder>)> {
        match self.split_last()? {
            (own, Step::Into(holder)) => Some((own, holder)),
            (above, _) => above.departure(),
        }
    }

    /// The part in the resource.
    pub(crate) fn in_resource(&self) -> &Self {
        self.departure().map_or(self, |(own, _)| own)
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
            Step::Into(_) => None,
        })
    }

    /// The list, if this is an item.
    pub(crate) fn list(&self) -> Option<&Self> {
        self.split_last().filter(|(_, step)| matches!(step, Step::Item { .. })).map(|(list, _)| list)
    }

    /// The path with each item given by what it is, so that reordering a list does not make an old fault new.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        self.fingerprint_from(0)
    }

    /// The same, without the first steps.
    pub(crate) fn fingerprint_from(&self, first: usize) -> Fingerprint {
        self.steps().into_iter().skip(first).fold(Fingerprint::default(), |path, step| match step {
            Step::Key(key) => path.and(start_of(key)),
            Step::Item { label, .. } => path.and(label),
            Step::Into(holder) => path.and(start_of(&holder.name)),
        })
    }

    /// The index of each item on the path.
    pub(crate) fn positions(&self) -> Vec<usize> {
        let index = |step: &Step| if let Step::Item { index, .. } = step { Some(*index) } else { None };
        self.steps().into_iter().filter_map(index).collect()
    }
}

/// A plain value is its own label. An object goes by what names it, so that its other fields may change.
fn label(item: &Value) -> Fingerprint {
    const NAMING_KEYS: [&str; 7] =
        ["mountPath", "name", "key", "path", "topologyKey", "port", "containerPort"];
    // The operator's own write leaves an empty name out.
    let of = |value: &Value| match value {
        Value::String(text) if !text.is_empty() => Some(Fingerprint::of(start_of(text))),
        _ => value.as_i64().filter(|&number| number != 0).map(Fingerprint::of),
    };
    of(item).or_else(|| NAMING_KEYS.iter().find_map(|key| of(&item[key]))).unwrap_or_default()
}

/// More than any valid name has. A longer one would be read again for every field below it.
fn start_of(name: &str) -> &[u8] {
    &name.as_bytes()[..name.len().min(320)]
}

impl Showable for Field {}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |key: &str| {
            !key.is_empty() && start_of(key).iter().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(b))
        };
        let mut joint = "";
        for step in self.steps() {
            match step {
                Step::Key(key) if is_plain(key) => {
                    out.write_str(joint)?;
                    out.write_str(&Shown::name(key))?;
                }
                Step::Key(key) => write!(out, "[\"{}\"]", Shown::name(key))?,
                Step::Item { index, .. } => write!(out, "[{index}]")?,
                Step::Into(holder) => write!(out, "{}/{}", holder.kind, holder.name)?,
            }
            joint = if matches!(step, Step::Into(_)) { " " } else { "." };
        }
        Ok(())
    }
}

impl serde::Serialize for Field {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_key_that_is_no_plain_word_is_put_in_brackets() {
        let field = Field::at("metadata.labels");
        assert_eq!(
            [field.key("a.b/c"), field.key("")].map(|it| it.to_string()),
            ["metadata.labels[\"a.b/c\"]", "metadata.labels[\"\"]"]
        );
    }

    #[test]
    fn an_item_goes_by_what_names_it_and_not_by_its_position() {
        let list = Field::at("ports");
        let print = |index, item| list.item(index, &item).fingerprint();
        assert_eq!(print(0, json!({"port": 1})), print(1, json!({"name": "", "port": 1, "protocol": "TCP"})));
        assert_eq!(print(0, json!({"port": 0})), print(0, json!({})));
        assert_ne!(print(0, json!({"port": 1})), print(0, json!({"port": 2})));
        let item = list.item(3, &Value::Null);
        assert_eq!(
            (item.list(), item.key("a").list(), item.key("a").positions()),
            (Some(&list), None, vec![3])
        );
    }
}
