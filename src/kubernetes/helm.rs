//! The names that `helm template` assumes when it is given none. The real ones are then not known.

pub(crate) const RELEASE_LABEL: &str = "app.kubernetes.io/instance";
pub(crate) const ASSUMED_RELEASE: &str = "release-name";
pub(crate) const ASSUMED_NAMESPACE: &str = "default";

/// Whether a name in such a rendering is made from one of the two.
pub(super) fn is_assumed(name: &str) -> bool {
    name == ASSUMED_NAMESPACE || name.starts_with(ASSUMED_RELEASE)
}
