//! Which files a kustomization lists as patches.

use super::yaml::Node;
use super::{Source, crd};
use crate::resource::GROUP;

/// What a kustomization says about a patch.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Patch {
    /// Its `target` is an EMQX or a Rebalance. Nothing in a JSON patch itself shows that.
    targets_ours: bool,
}

impl Patch {
    /// Whether to tell of a patch that holds so many resources. Those of other kinds are passed over like any file.
    pub(crate) fn is_ours(self, resources: usize) -> bool {
        self.targets_ours || resources > 0
    }
}

/// Each with its path from the kustomization's folder.
pub(crate) fn listed_patches(kustomization: &Source) -> Vec<(String, Patch)> {
    let documents = kustomization.documents().into_iter().filter_map(|span| kustomization.read(span).ok());
    documents.flat_map(|document| patches_in(&document.root)).collect()
}

fn patches_in(root: &Node) -> Vec<(String, Patch)> {
    // Kustomize needs no `kind`.
    if root
        .get("kind")
        .and_then(Node::as_str)
        .is_some_and(|kind| !["Kustomization", "Component"].contains(&kind))
    {
        return Vec::new();
    }
    let listed = |entry: &Node| {
        let path = entry.get("path").unwrap_or(entry).as_str()?;
        let target = entry.get("target").and_then(|target| target.get("kind")?.as_str());
        let targets_ours = target.is_some_and(|kind| crd::is_ours(Some(GROUP), kind));
        Some((path.to_owned(), Patch { targets_ours }))
    };
    let lists = ["patches", "patchesStrategicMerge", "patchesJson6902"].into_iter();
    lists.filter_map(|key| root.get(key)?.items()).flatten().filter_map(listed).collect()
}
