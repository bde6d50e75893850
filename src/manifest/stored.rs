//! The resources that a cluster holds, which those in files would replace.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Identity;

#[derive(Default)]
pub(crate) struct Stored {
    /// By kind and name, then by namespace.
    resources: BTreeMap<(String, String), BTreeMap<Option<String>, Value>>,
}

impl Stored {
    /// The error completes a sentence about where the resources came from.
    pub(crate) fn add(&mut self, identity: Identity, object: Value) -> Result<(), String> {
        let Some(name) = identity.name.clone() else { return Ok(()) };
        let namesakes = self.resources.entry((identity.kind.clone(), name)).or_default();
        if namesakes.get(&identity.namespace).is_some_and(|other| *other != object) {
            return Err(format!("holds two different versions of {identity}"));
        }
        namesakes.insert(identity.namespace, object);
        Ok(())
    }

    /// A file often leaves the namespace to `kubectl -n` or Kustomize. Where either side does, the name is
    /// enough, if only one resource has it.
    pub(super) fn get(&self, identity: &Identity) -> Option<&Value> {
        let namesakes = self.resources.get(&(identity.kind.clone(), identity.name.clone()?))?;
        namesakes.get(&identity.namespace).or_else(|| match identity.namespace {
            Some(_) => namesakes.get(&None),
            None => namesakes.values().next().filter(|_| namesakes.len() == 1),
        })
    }
}
