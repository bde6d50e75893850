//! From a container image to the releases that it may hold.

use std::fmt;

use super::Builds;
use super::releases::{AFTER_EMQX_4, EMQX_4, PLAUSIBLE_TAGS, SINGLE_EDITION, TAGGED_LATEST, TWO_EDITIONS};
use crate::hocon::Dialect;
use crate::report::{Certainty, Showable};
use crate::settings::{Edition, Releases, Settings};

/// What is known of the broker that a manifest runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Broker {
    /// One release, the series behind a floating tag, or `None` if neither image nor settings say.
    pub releases: Option<Releases>,
    /// `None` if the image may hold either.
    pub edition: Option<Edition>,
    /// An official image holds only the stock files; a custom one may hold any.
    pub is_official: bool,
    /// The settings give its release, or say that its tag does.
    pub is_vouched_for: bool,
    /// The release that the tag of an image with another name looks like. It picks the tables, and proves nothing.
    pub(super) hinted: Option<Releases>,
}

/// Official repository names, and the edition that each held while there were two.
const REPOSITORIES: [(&str, Edition); 3] = [
    ("emqx", Edition::OpenSource),
    ("emqx-enterprise", Edition::Enterprise),
    ("emqx-ee", Edition::Enterprise),
];

impl Broker {
    /// A release that is stated outright, as for a bare config file.
    #[cfg(any(test, feature = "manifest"))]
    pub(crate) fn stated(releases: Releases, edition: Option<Edition>) -> Self {
        Self::new(Some(releases), edition, true)
    }

    /// The settings fill in what the image does not say.
    pub(crate) fn of_image(image: Option<&str>, settings: &Settings) -> Self {
        let reference = Reference::split(image.unwrap_or_default());
        let named = reference.named_edition();
        let listed = settings.image(reference.repository);
        let (stated, stated_edition) = listed.map_or((None, None), |image| (image.version, image.edition));
        // The tag of an image with another name is its builder's own version, unless it is listed without a release.
        let tagged = reference.releases().filter(|_| named.is_some() || listed.is_some() && stated.is_none());
        let releases = match (tagged, stated.or(settings.broker_version)) {
            (Some(tagged), Some(set)) => Some(tagged.overlap(set).unwrap_or(tagged)),
            (tagged, set) => tagged.or(set),
        };
        let is_official = reference.is_official();
        let edition = if is_official { named } else { stated_edition.or(settings.broker_edition).or(named) };
        let is_known = |tag: &Releases| {
            reference.tag.is_some_and(|it| it.contains('.')) && !Builds::of_series(tag.first).is_empty()
        };
        Self {
            is_vouched_for: listed.is_some() || settings.broker_version.is_some(),
            hinted: releases.is_none().then(|| reference.releases().filter(is_known)).flatten(),
            ..Self::new(releases, edition, is_official)
        }
    }

    fn new(releases: Option<Releases>, named: Option<Edition>, is_official: bool) -> Self {
        let mut broker = Self { releases, edition: named, is_official, is_vouched_for: false, hinted: None };
        broker.edition = match broker.is_in(SINGLE_EDITION) {
            Certainty::Always => Some(Edition::Enterprise),
            Certainty::Maybe => named.filter(|&edition| edition == Edition::Enterprise),
            Certainty::Never => named,
        };
        broker
    }

    /// Every release that the broker may be.
    pub(crate) fn candidates(&self) -> Releases {
        self.releases.unwrap_or(AFTER_EMQX_4)
    }

    pub(crate) fn is_in(&self, releases: Releases) -> Certainty {
        match self.candidates().overlap(releases) {
            Some(both) if both == self.candidates() => Certainty::Always,
            Some(_) => Certainty::Maybe,
            None => Certainty::Never,
        }
    }

    pub(crate) fn is_open_source(&self) -> Certainty {
        match self.edition {
            Some(edition) => Certainty::of(edition == Edition::OpenSource),
            None => self.is_in(TWO_EDITIONS).and(Certainty::Maybe),
        }
    }

    /// The dialects that the broker may read, newest first.
    pub(crate) fn dialects(&self) -> impl Iterator<Item = Dialect> + use<> {
        Dialect::between(self.candidates().first, self.candidates().last)
    }
}

impl Showable for Broker {}

impl fmt::Display for Broker {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(releases) = self.releases else { return out.write_str("an unknown EMQX release") };
        match self.edition {
            Some(edition) if self.is_in(SINGLE_EDITION) != Certainty::Always => {
                write!(out, "EMQX {releases} ({edition})")
            }
            _ => write!(out, "EMQX {releases}"),
        }
    }
}

/// The parts of `registry/namespace/name:tag@digest`.
pub(crate) struct Reference<'i> {
    pub repository: &'i str,
    pub tag: Option<&'i str>,
    pub digest: Option<&'i str>,
}

impl<'i> Reference<'i> {
    pub(crate) fn split(image: &'i str) -> Self {
        let (named, digest) =
            image.split_once('@').map_or((image, None), |(named, digest)| (named, Some(digest)));
        match named.rsplit_once(':') {
            // Otherwise the colon is that of a registry's port.
            Some((repository, tag)) if !tag.contains('/') => Self { repository, tag: Some(tag), digest },
            _ => Self { repository: named, tag: None, digest },
        }
    }

    /// Whether a container runtime would read it.
    pub(crate) fn is_valid(&self) -> bool {
        let Self { repository, tag, digest } = self;
        let is_word = |word: &str, marks: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let path = match repository.split_once('/') {
            Some((host, path)) if is_word(host, ".:-[]") => path,
            _ => repository,
        };
        path.split('/').all(|part| is_word(part, "._-") && !part.contains(|c: char| c.is_ascii_uppercase()))
            && tag.is_none_or(|tag| is_word(tag, "._-"))
            && digest.is_none_or(|digest| digest.split_once(':').is_some_and(|(_, hash)| is_word(hash, "")))
    }

    /// Why EMQX's publisher has no such image on Docker Hub, as what to write instead.
    pub(crate) fn unpublished(&self) -> Option<&'static str> {
        let repository = self.repository.strip_prefix("docker.io/").unwrap_or(self.repository);
        let starts_version =
            |text: &str| text.strip_prefix('v').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit());
        let name = repository.strip_prefix("emqx/").unwrap_or(repository);
        let has_glued_tag = REPOSITORIES
            .iter()
            .filter_map(|(official, _)| name.strip_prefix(official)?.strip_prefix(['-', '_', '.', '/']))
            .any(starts_version);
        let tag = self.tag.filter(|_| self.is_official() && !name.contains('/')).unwrap_or_default();
        Some(match repository {
            _ if has_glued_tag && self.tag.is_none() && self.digest.is_none() => {
                "put a `:` before the tag, as in `emqx/emqx:5.8.9`"
            }
            "emqx-enterprise" | "emqx-ee" => "write `emqx/emqx-enterprise`, with its owner",
            "emqx/emqx-ee"
                if self.releases().is_some_and(|it| !EMQX_4.contains(it.first)) && starts_version(tag) =>
            {
                "write `emqx/emqx-enterprise`; this name is that of EMQX 4"
            }
            _ if tag.starts_with('v') && starts_version(tag) => "write the tag without its `v`",
            _ => return None,
        })
    }

    pub(super) fn named_edition(&self) -> Option<Edition> {
        let name = self.repository.rsplit('/').next()?;
        REPOSITORIES.iter().find(|(official, _)| *official == name).map(|&(_, edition)| edition)
    }

    /// `emqx`, `library/emqx` or `emqx/<name>`, behind any registry or mirror.
    fn is_official(&self) -> bool {
        let owner = self.repository.rsplit('/').nth(1);
        let is_host = |owner: &str| owner.contains(['.', ':']) || owner == "localhost";
        self.named_edition().is_some()
            && owner.is_none_or(|owner| matches!(owner, "emqx" | "library") || is_host(owner))
    }

    fn releases(&self) -> Option<Releases> {
        match (self.tag, self.digest) {
            (None | Some("latest"), Some(_)) => None,
            (None, None) => Some(TAGGED_LATEST),
            (Some(tag), _) if tag.split('-').next() == Some("latest") => Some(TAGGED_LATEST),
            (Some(tag), _) => Releases::parse(tag.strip_prefix('e').unwrap_or(tag))
                .filter(|it| PLAUSIBLE_TAGS.contains(it.first)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(image: &str, settings: &Settings) -> (String, bool) {
        let broker = Broker::of_image(Some(image), settings);
        (broker.to_string(), broker.is_official)
    }

    #[test]
    fn images_name_their_release() {
        let cases = [
            ("emqx:5.8.9", "EMQX 5.8.9 (open source)", true),
            ("mirror.example:5000/hub/emqx/emqx:5.8.9-elixir@sha256:00", "EMQX 5.8.9 (open source)", true),
            ("emqx/emqx-enterprise:5.6", "EMQX 5.6.x (Enterprise)", true),
            ("emqx/emqx:5", "EMQX 5.x", true),
            ("emqx/emqx:6.0.0", "EMQX 6.0.0", true),
            ("localhost:5000/emqx", "EMQX 5.1.0 and later", true),
            ("emqx/emqx@sha256:00", "an unknown EMQX release", true),
            ("acme/emqx:5.8.9", "EMQX 5.8.9 (open source)", false),
            ("acme/emqx:1.2.0", "an unknown EMQX release", false),
            ("acme/broker:5.8.9", "an unknown EMQX release", false),
        ];
        for (image, release, is_official) in cases {
            assert_eq!(described(image, &Settings::default()), (release.into(), is_official), "{image}");
        }
    }

    #[test]
    fn settings_apply_only_where_the_image_does_not_say() {
        let (broker_version, broker_edition) = (Releases::parse("5.6.1"), Some(Edition::Enterprise));
        let settings = Settings { broker_version, broker_edition, ..Settings::default() };
        assert_eq!(described("acme/broker:7", &settings).0, "EMQX 5.6.1 (Enterprise)");
        assert_eq!(described("emqx/emqx:5", &settings).0, "EMQX 5.6.1 (open source)");
        assert_eq!(described("emqx/emqx:5.8.9", &settings).0, "EMQX 5.8.9 (open source)");
    }
}
