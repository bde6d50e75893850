//! The entries of `bootstrapAPIKeys`.

use crate::kubernetes::{Kind, Part, Purpose, Reference, Text, may_be_the_same};
use crate::report::Field;

pub(crate) struct ApiKey<'a>(pub(super) Part<'a>);

impl<'a> ApiKey<'a> {
    pub(crate) fn field(&self) -> &Field {
        &self.0.field
    }

    pub(crate) fn is_readable(&self) -> bool {
        self.0.json.is_object()
    }

    pub(crate) fn key(&self) -> Text<'a> {
        self.0.get("key").into()
    }

    pub(crate) fn secret(&self) -> Text<'a> {
        self.0.get("secret").into()
    }

    pub(crate) fn refers_to_secrets(&self) -> bool {
        self.0.has("secretRef")
    }

    /// Whether the manifest itself holds the key that counts.
    /// Where the key and the secret come from.
    pub(crate) fn references(&self) -> Option<[Reference<'a>; 2]> {
        let both = self.0.find("secretRef")?;
        Some(["key", "secret"].map(|half| {
            let source = both.get(half);
            let keys = vec![source.get("secretKey").into()];
            Reference { keys, ..Reference::new(Kind::SECRET, source.get("secretName"), Purpose::Controller) }
        }))
    }

    pub(crate) fn is_literal(&self) -> bool {
        !self.refers_to_secrets() && self.0.has("key") && self.0.has("secret")
    }

    pub(crate) fn may_be_the_same_as(&self, other: &Self) -> bool {
        may_be_the_same(&self.0, &other.0)
    }
}
