//! The builds that have a schema table, and which of them an image stands for.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::Broker;
use super::releases::{SINGLE_EDITION, TWO_EDITIONS};
use super::{Expected, Fault, FaultKind};
use crate::report::{Certainty, Showable, Shown};
use crate::settings::{Edition, Releases, Version, v};

/// In the order of release.
const BUILDS: &[(Version, Edition)] = include!(concat!(env!("OUT_DIR"), "/builds.rs"));

/// A set of builds. The checker judges a config for a whole set in one pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Builds(pub(super) u64);

impl Builds {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self((1 << BUILDS.len()) - 1);

    pub(super) const fn since(first: Version) -> Self {
        const fn rank(version: Version) -> u64 {
            (version.major as u64) << 32 | (version.minor as u64) << 16 | version.patch as u64
        }
        let mut older = 0;
        while older < BUILDS.len() && rank(BUILDS[older].0) < rank(first) {
            older += 1;
        }
        Self(Self::ALL.0 >> older << older)
    }

    pub(super) const fn before(end: Version) -> Self {
        Self::ALL.and_before(end)
    }

    pub(super) const fn and_before(self, end: Version) -> Self {
        Self(self.0 & !Self::since(end).0)
    }

    fn matching(is_wanted: &dyn Fn(Version, Edition) -> bool) -> Self {
        let bits = BUILDS.iter().rev().map(|&(version, edition)| u64::from(is_wanted(version, edition)));
        Self(bits.fold(0, |mask, bit| mask << 1 | bit))
    }

    pub(super) fn of_edition(edition: Edition) -> Self {
        Self::matching(&|_, of| of == edition)
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    fn oldest(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    pub(crate) fn newest(self) -> Self {
        Self(self.0.checked_ilog2().map_or(0, |bit| 1 << bit))
    }

    /// Each build by itself.
    #[cfg(feature = "manifest")]
    pub(super) fn each(self) -> impl Iterator<Item = Self> {
        (0..BUILDS.len()).map(|bit| Self(1 << bit)).filter(move |build| build.meets(self))
    }

    /// The release of the newest build.
    pub(crate) fn version(self) -> Version {
        let newest = self.0.checked_ilog2().and_then(|bit| BUILDS.get(bit as usize));
        newest.map_or(Releases::ALL.first, |build| build.0)
    }
}

impl BitAnd for Builds {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Builds {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Builds {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for Builds {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Builds {
    /// Those that differ from a release at most in their patch number.
    pub(crate) fn of_series(release: Version) -> Self {
        Self::matching(&|version, _| (version.major, version.minor) == (release.major, release.minor))
    }
}

impl Showable for Builds {}

/// Such as "EMQX 5.7.2 and later" or "EMQX Enterprise 5.3.2 to 5.6.1".
impl fmt::Display for Builds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, last) = (self.oldest().version(), self.version());
        let span = Self::matching(&|version, _| first <= version && version <= last);
        let enterprise = Self::of_edition(Edition::Enterprise);
        let (edition, line) = if !self.meets(enterprise) && span.meets(enterprise) {
            ("open source ", Self::ALL - enterprise)
        } else if (*self - enterprise).is_empty() && !SINGLE_EDITION.contains(first) {
            ("Enterprise ", enterprise)
        } else {
            ("", Self::ALL)
        };
        let mut runs: Vec<Releases> = Vec::new();
        let mut rest = *self;
        while !rest.is_empty() {
            let first = rest.oldest();
            let gap = Self((line - *self).0 & first.0.wrapping_neg()).oldest();
            let run = rest & Self(gap.0.wrapping_sub(1));
            let is_open = run.meets(Self::ALL.newest()) && run != run.newest();
            let (first, last) = (first.version(), run.version());
            runs.push(if is_open { Releases::since(first) } else { Releases::between(first, last) });
            rest = rest - run;
        }
        write!(out, "EMQX {edition}{}", Shown::listed(runs, "and"))
    }
}

/// The tables that an image is judged by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tables {
    pub builds: Builds,
    /// Whether they cover every release that the image may hold. If not, they prove nothing.
    pub are_conclusive: bool,
    /// Those of the image's own series. The others only keep a fault from being proven.
    own: Builds,
    /// The image is a patch release after the last table of its series, and may know keys that no table has.
    may_know_more: bool,
}

impl Tables {
    pub(super) fn of(broker: &Broker) -> Self {
        let mut tables = Self {
            builds: Builds::NONE,
            own: Builds::NONE,
            are_conclusive: broker.releases.is_some(),
            may_know_more: false,
        };
        let candidates = broker.releases.or(broker.hinted).unwrap_or(broker.candidates());
        let open_source = candidates.overlap(TWO_EDITIONS);
        for (edition, releases) in
            [(Edition::OpenSource, open_source), (Edition::Enterprise, Some(candidates))]
        {
            if let Some(releases) = releases.filter(|_| broker.edition.is_none_or(|it| it == edition)) {
                // What one edition or an early release refuses says nothing of an image that does not say what it is.
                tables.own = if broker.releases.is_some() { tables.own } else { Builds::NONE };
                tables.add(edition, releases);
            }
        }
        if broker.releases.or(broker.hinted).is_none() {
            tables.own = tables.own.newest();
        }
        tables.are_conclusive &= broker.candidates().last <= Builds::ALL.version();
        tables
    }

    /// The listed builds in the range, or else its neighbours: on both sides, unless it comes after the last of its series.
    fn add(&mut self, edition: Edition, releases: Releases) {
        let matching = |holds: &dyn Fn(Version) -> bool| {
            Builds::matching(&|version, of| of == edition && holds(version))
        };
        let mut builds = matching(&|version| releases.contains(version));
        let mut own = builds;
        if builds.is_empty() {
            let (first, last) = (releases.first, releases.last);
            let (older, newer) =
                (matching(&|version| version < first).newest(), matching(&|version| version > last).oldest());
            let series = Builds::of_series(first);
            self.are_conclusive &= !older.is_empty() && !newer.is_empty();
            let is_late = older.meets(series) && !newer.meets(series);
            self.may_know_more |= is_late;
            builds = if is_late { older } else { older | newer };
            own = if builds.meets(series) { builds & series } else { builds };
        }
        self.builds |= builds;
        self.own |= own;
    }

    /// Leaves out the faults that only another series has. A key that its own series lacks is unknown to the image.
    pub(super) fn narrow(self, faults: &mut Vec<Fault>) {
        if self.own == self.builds {
            return;
        }
        faults.retain(|fault| fault.builds.meets(self.own));
        let is_unknown_key = |fault: &&mut Fault| matches!(fault.kind, FaultKind::UnknownKey { .. });
        for fault in faults.iter_mut().filter(is_unknown_key).filter(|_| self.are_conclusive) {
            if (self.own - fault.builds).is_empty() {
                fault.builds |= self.builds;
            }
        }
    }

    /// Whether the image has a fault.
    pub(crate) fn certainty_of(self, fault: &Fault) -> Certainty {
        let may_be_new = matches!(
            fault.kind,
            FaultKind::UnknownKey { .. }
                | FaultKind::Missing(_)
                | FaultKind::Invalid { expected: Expected::OneOf(_), .. }
        );
        let certainty = self.certainty(fault.builds);
        if self.may_know_more && may_be_new { certainty.and(Certainty::Maybe) } else { certainty }
    }

    /// The one build that stands best for the image.
    #[cfg(feature = "manifest")]
    pub(crate) fn nearest(self) -> Builds {
        self.own.newest()
    }

    /// Whether the image is known to have no names beyond those in the tables.
    pub(crate) fn know_every_name(self) -> bool {
        self.are_conclusive && !self.may_know_more
    }

    /// Whether the image has a fault that these builds have.
    fn certainty(self, faulty: Builds) -> Certainty {
        if self.are_conclusive && (self.builds - faulty).is_empty() {
            Certainty::Always
        } else {
            Certainty::of(self.builds.meets(faulty)).and(Certainty::Maybe)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;

    #[test]
    fn an_image_stands_for_its_build_its_neighbours_or_its_series() {
        let cases = [
            ("emqx:5.8.6", "EMQX 5.8.6", true),
            ("emqx:5.8.3-elixir", "EMQX 5.8.0 to 5.8.6", true),
            ("emqx:5.8", "EMQX 5.8.0 to 5.8.9", true),
            ("emqx/emqx-enterprise:5.7.1", "EMQX Enterprise 5.6.1 to 5.8.11", true),
            ("emqx:5.9.2", "EMQX 5.9.0 to 5.9.3", true),
            ("emqx:5", "EMQX 5.0.26 to 5.10.4", true),
            ("emqx:5.8.10", "EMQX 5.8.9", false),
            ("emqx:5.10.5", "EMQX 5.10.4", true),
            ("acme/broker:5.9.0", "EMQX 5.9.0", false),
            ("emqx:5.0.14", "EMQX 5.0.26", false),
            ("emqx/emqx-enterprise:5.1.0", "EMQX Enterprise 5.3.2", false),
        ];
        for (image, builds, are_conclusive) in cases {
            let tables = Tables::of(&Broker::of_image(Some(image), &Settings::default()));
            assert_eq!(
                (&*tables.builds.to_string(), tables.are_conclusive),
                (builds, are_conclusive),
                "{image}"
            );
        }
    }

    #[test]
    fn what_may_be_newer_than_the_tables_is_never_proven_wrong() {
        let Version { major, minor, patch } = Builds::ALL.version();
        let tags = [format!("{major}.{minor}.{}", patch + 1), format!("{major}.{minor}"), "latest".into()];
        for image in tags.map(|tag| format!("emqx:{tag}")).iter().chain([&"acme/broker:1".into()]) {
            let tables = Tables::of(&Broker::of_image(Some(image), &Settings::default()));
            assert_eq!(tables.certainty(Builds::ALL), Certainty::Maybe, "{image}");
        }
    }
}
