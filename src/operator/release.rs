use std::fmt;

use super::releases;
use crate::report::Showable;
use crate::resource::ApiVersion;
use crate::settings::{ANY, Releases, Settings, Version, v};

/// The operator release that a resource is judged under.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Operator {
    pub version: Version,
    /// Taken from the API version, because the settings name no release that serves it.
    pub is_assumed: bool,
    /// The newest known release that is not newer than `version`.
    modelled: Version,
}

/// For each API version: the releases that serve it, and the one to assume.
fn serving(api: ApiVersion) -> (Releases, Version) {
    match api {
        ApiVersion::V2alpha1 => (Releases::up_to(v(2, 2, ANY)), v(2, 1, 4)),
        ApiVersion::V2beta1 => (Releases::between(v(2, 2, 0), v(2, ANY, ANY)), v(2, 2, 29)),
        ApiVersion::V2 => (Releases::between(v(2, 3, 0), v(2, ANY, ANY)), v(2, 3, 0)),
        ApiVersion::V3beta1 => (releases::FROM_3, v(3, 0, 0)),
    }
}

impl Operator {
    /// A setting that cannot be true of this resource, as one left behind by an upgrade, is passed over.
    pub(crate) fn of(api: ApiVersion, settings: &Settings) -> Self {
        let (served_by, assumed) = serving(api);
        let stated = settings.operator_version.filter(|&version| served_by.contains(version));
        let version = stated.unwrap_or(assumed);
        let known = releases::KNOWN.iter().rfind(|known| known.first <= version);
        Self {
            version,
            is_assumed: stated.is_none(),
            modelled: known.map_or(version, |known| known.last.min(version)),
        }
    }

    pub(crate) fn is(&self, releases: Releases) -> bool {
        releases.contains(self.modelled)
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
