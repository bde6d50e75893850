//! The `metadata` of an object or of a template.

use super::{Part, Text, TextMap, part};

#[derive(Clone)]
pub(crate) struct Metadata<'a>(Part<'a>);

impl<'a> Metadata<'a> {
    /// That of an object or a template, whether or not it is written.
    pub(crate) fn of(holder: &Part<'a>) -> Self {
        Self(holder.get("metadata"))
    }

    pub(crate) fn is_written(&self) -> bool {
        self.0.is_set()
    }

    pub(crate) fn name(&self) -> Text<'a> {
        self.0.get("name").into()
    }

    pub(crate) fn generate_name(&self) -> Text<'a> {
        self.0.get("generateName").into()
    }

    pub(crate) fn namespace(&self) -> Text<'a> {
        self.0.get("namespace").into()
    }

    pub(crate) fn labels(&self) -> TextMap<'a> {
        TextMap(self.0.get("labels"))
    }

    pub(crate) fn annotations(&self) -> TextMap<'a> {
        TextMap(self.0.get("annotations"))
    }

    pub(crate) fn has_annotations(&self) -> bool {
        !part::is_empty(&self.0.json["annotations"])
    }

    /// Whether it asks a webhook, such as that of Istio or Vault, for containers and files of its own.
    pub(crate) fn asks_for_injection(&self) -> bool {
        let maps = ["annotations", "labels"].into_iter().filter_map(|map| self.0.json[map].as_object());
        maps.flat_map(|map| map.keys()).any(|key| key.contains("inject") || key.contains("sidecar"))
    }
}
