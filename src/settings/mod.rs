//! What an administrator tells the policy: one shape for every host.

mod read;
mod version;

use std::fmt;

pub(crate) use read::Names;
pub(crate) use version::{ANY, Edition, Releases};
pub use version::{Version, v};

use crate::report::{Severity, Showable, Shown};

/// The policy's settings. Make them with [`Settings::from_json`], or take the defaults.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub(crate) operator_version: Option<Version>,
    pub(crate) broker_version: Option<Releases>,
    pub(crate) broker_edition: Option<Edition>,
    pub(crate) images: Vec<Image>,
    pub(crate) license_provided: bool,
    pub(crate) enforce: bool,
    pub(crate) mutate: bool,
    pub(crate) load_balancer_class: Option<String>,
    pub(crate) levels: Vec<(&'static str, Level)>,
    pub(crate) allow_exemptions: bool,
    /// The kinds that admission may read.
    pub(crate) lookups: Vec<&'static str>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            operator_version: None,
            broker_version: None,
            broker_edition: None,
            images: Vec::new(),
            license_provided: false,
            enforce: true,
            mutate: false,
            load_balancer_class: None,
            levels: Vec::new(),
            allow_exemptions: false,
            lookups: Vec::new(),
        }
    }
}

impl Settings {
    /// What the administrator says of an image repository. Docker Hub's may be written with or without its host.
    pub(crate) fn image(&self, repository: &str) -> Option<&Image> {
        let plain = |name| str::strip_prefix(name, "docker.io/").unwrap_or(name);
        self.images.iter().find(|image| plain(&image.repository) == plain(repository))
    }

    /// The level that the administrator chose for a rule, if any.
    pub(crate) fn level(&self, rule: &str) -> Option<Level> {
        self.levels.iter().find(|(name, _)| *name == rule).map(|&(_, level)| level)
    }
}

/// An entry of the `images` setting.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Image {
    pub repository: String,
    pub version: Option<Releases>,
    pub edition: Option<Edition>,
}

/// A value of the `rules` setting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Off,
    On(Severity),
}

/// Why settings were refused. It names the key, and never repeats a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SettingsError(Shown);

impl Showable for SettingsError {}

impl fmt::Display for SettingsError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for SettingsError {}
