//! Whether two files of a repository are deployed together.

use super::Input;
use super::neighbourhood::Seeker;
use crate::manifest::Source;
use crate::resource::GROUP;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tie {
    /// Nothing speaks against it.
    Close,
    /// The file seems to belong to another deployment, or to none.
    Loose,
    /// The file is proven to go elsewhere.
    None,
}

/// By a rough sign, since most documents are read only later.
pub(crate) fn mentions_broker(text: &str) -> bool {
    text.contains(GROUP) || text.lines().any(|line| line.contains("image:") && line.contains("emqx"))
}

/// What is rendered is a folder of its own.
pub(super) fn folder<'t>(source: &Source<'t>) -> &'t str {
    let name = source.name.unwrap_or_default();
    if source.is_rendered() { name } else { name.rfind(['/', '\\']).map_or("", |end| &name[..=end]) }
}

impl Input<'_> {
    pub(super) fn tie(&self, source: usize, seeker: &Seeker) -> Tie {
        let (own, other) = (seeker.source, &self.sources[source]);
        // The stored objects are an input of their own, with other folders and kustomizations.
        if !self.sources.as_ptr_range().contains(&std::ptr::from_ref(own)) {
            return Tie::Close;
        }
        let has_own_broker = || {
            let folders = self.broker_folders.get_or_init(|| {
                self.sources
                    .iter()
                    .filter(|it| mentions_broker(it.text))
                    .map(folder)
                    .map(String::from)
                    .collect()
            });
            folders.contains(folder(other)) && !folder(own).starts_with(folder(other))
        };
        let [own_namespaces, other_namespaces] = [own, other].map(|it| &it.scope.namespaces);
        let is_elsewhere = !own_namespaces.is_empty()
            && !other_namespaces.is_empty()
            && own_namespaces.is_disjoint(other_namespaces);
        match () {
            () if own.name == other.name || !own.scope.within.is_disjoint(&other.scope.within) => Tie::Close,
            () if is_elsewhere || own.is_rendered() && other.is_rendered() && has_own_broker() => Tie::None,
            () if !own.scope.within.is_empty() || has_own_broker() => Tie::Loose,
            () => Tie::Close,
        }
    }
}
