use std::fmt;

use super::releases;
use crate::report::Showable;
use crate::resource::ApiVersion;
use crate::settings::{Releases, Settings, Version};

/// The operator release that a resource is judged under.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Operator {
    pub version: Version,
    /// Taken from the API version, because the settings name no release that serves it.
    pub is_assumed: bool,
    /// The newest known release that is not newer than `version`.
    modelled: Version,
}

impl Operator {
    /// A setting that cannot be true of this resource, as one left behind by an upgrade, is passed over.
    pub(crate) fn of(api: ApiVersion, settings: &Settings) -> Self {
        let (served_by, assumed) = releases::serving(api);
        let stated = settings.operator_version.filter(|&version| served_by.contains(version));
        let version = stated.unwrap_or(assumed);
        Self {
            version,
            is_assumed: stated.is_none(),
            modelled: Self::newest_known(version).unwrap_or(version),
        }
    }

    /// The newest known release that is not newer than this one.
    pub(crate) fn newest_known(release: Version) -> Option<Version> {
        releases::KNOWN.iter().rfind(|known| known.first <= release).map(|known| known.last.min(release))
    }

    /// The latest API version that a release serves.
    #[cfg(feature = "manifest")]
    pub(crate) fn newest_api(release: Version) -> Option<ApiVersion> {
        ApiVersion::ALL.into_iter().rfind(|&api| releases::serving(api).0.contains(release))
    }

    pub(crate) fn is(&self, releases: Releases) -> bool {
        releases.contains(self.modelled)
    }

    /// How far a panic reaches, to follow "it" or the operator's name.
    pub(crate) fn reach_of_panic(&self) -> &'static str {
        if self.is(releases::RECOVERS_FROM_PANICS) {
            "on every pass over this cluster"
        } else {
            "for every cluster that it manages"
        }
    }

    /// A release newer than the tables may have mended any fault.
    pub(crate) fn is_known(&self) -> bool {
        self.modelled == self.version
    }
}

impl Showable for Operator {}

impl fmt::Display for Operator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "operator {}{}", self.version, if self.is_assumed { " (assumed)" } else { "" })
    }
}
