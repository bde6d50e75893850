use std::collections::BTreeSet;
use std::fmt;

use super::{ApiVersion, Emqx, Part};
use crate::report::Showable;
use crate::settings::{Releases, Version, v};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Core,
    Replicant,
}

impl Role {
    pub(crate) const BOTH: [Self; 2] = [Self::Core, Self::Replicant];
}

impl Showable for Role {}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Core => "core",
            Self::Replicant => "replicant",
        })
    }
}

/// The operator releases whose v2alpha1 CRD defaults to one core rather than three.
const ONE_CORE_BY_DEFAULT: Releases = Releases::between(v(2, 0, 2), v(2, 1, 1));

/// `coreTemplate` or `replicantTemplate`, whether or not it is written.
#[derive(Clone)]
pub(crate) struct Template<'a> {
    pub role: Role,
    pub whole: Part<'a>,
    pub spec: Part<'a>,
    api: ApiVersion,
}

impl<'a> Template<'a> {
    pub(super) fn new(emqx: &Emqx<'a>, role: Role) -> Self {
        let whole = emqx.spec.get(match role {
            Role::Core => "coreTemplate",
            Role::Replicant => "replicantTemplate",
        });
        Self { role, spec: whole.get("spec"), whole, api: emqx.api }
    }

    /// The number of pods, with the defaults of the CRD that this operator release installs.
    pub(crate) fn replicas(&self, operator: Version) -> Option<i64> {
        if self.spec.has("replicas") {
            return self.spec.json["replicas"].as_i64();
        }
        Some(match (self.role, self.api) {
            (Role::Replicant, ApiVersion::V3beta1) => 0,
            (Role::Replicant, _) if !self.spec.is_set() => 0,
            (Role::Core, ApiVersion::V3beta1) => 1,
            (Role::Core, ApiVersion::V2alpha1) if ONE_CORE_BY_DEFAULT.contains(operator) => 1,
            (_, ApiVersion::V2alpha1) => 3,
            (_, ApiVersion::V2beta1 | ApiVersion::V2) => 2,
        })
    }

    pub(crate) fn labels(&self) -> Part<'a> {
        self.whole.at("metadata.labels")
    }

    /// The items of a list in the template's `spec`.
    pub(crate) fn list(&self, key: &'static str) -> Vec<Part<'a>> {
        if self.spec.has(key) { self.spec.get(key).items() } else { Vec::new() }
    }

    pub(crate) fn mounts(&self) -> Vec<Part<'a>> {
        self.list("extraVolumeMounts")
    }

    /// The containers beside the broker's, init containers included.
    pub(crate) fn other_containers(&self) -> Vec<Part<'a>> {
        [self.list("initContainers"), self.list("extraContainers")].concat()
    }

    /// The names of the volumes that are a ConfigMap, a Secret or the like: never writable, and holding only their own keys.
    pub(crate) fn projections(&self) -> BTreeSet<Option<&'a str>> {
        let is_projection = |volume: &&Part| {
            ["configMap", "secret", "projected", "downwardAPI"].iter().any(|source| volume.has(source))
        };
        let mut names = BTreeSet::new();
        names.extend(
            self.list("extraVolumes").iter().filter(is_projection).map(|volume| volume.json["name"].as_str()),
        );
        names
    }

    /// Whether the container runs anything but the image's own start, which may then set variables and write files.
    pub(crate) fn has_own_start(&self) -> bool {
        let is_stock = |word: &str| {
            matches!(word.rsplit('/').next(), Some("docker-entrypoint.sh" | "emqx" | "foreground"))
        };
        let mut words =
            ["command", "args"].into_iter().filter_map(|key| self.spec.json[key].as_array()).flatten();
        words.any(|word| !word.as_str().is_some_and(is_stock))
    }

    /// The one claim spec for the data directory.
    pub(crate) fn claim(&self) -> Part<'a> {
        self.spec.get(if self.api == ApiVersion::V3beta1 {
            "persistentVolumeClaimSpec"
        } else {
            "volumeClaimTemplates"
        })
    }

    /// Go tells an empty `storageClassName` from an absent one.
    pub(crate) fn has_claim(&self) -> bool {
        let claim = self.claim();
        !claim.is_empty() || claim.has("storageClassName")
    }

    /// Whether the data directory outlives a pod.
    pub(crate) fn is_persistent(&self) -> bool {
        self.role == Role::Core && (self.api == ApiVersion::V3beta1 || self.has_claim())
    }

    /// The probes that are written.
    pub(crate) fn probes(&self) -> Vec<Part<'a>> {
        let written =
            ["startupProbe", "readinessProbe", "livenessProbe"].into_iter().filter(|key| self.spec.has(key));
        written.map(|key| self.spec.get(key)).collect()
    }

    /// Whether a probe, written or defaulted, asks the container port of this name.
    pub(crate) fn probes_port_named(&self, name: &str) -> bool {
        let has_default = !self.spec.has("readinessProbe") || !self.spec.has("livenessProbe");
        let names_it =
            |probe: &Part| ["httpGet", "tcpSocket"].iter().any(|action| probe.json[action]["port"] == name);
        has_default && name == "dashboard" && self.api != ApiVersion::V2alpha1
            || self.probes().iter().any(names_it)
    }

    /// Whether volumes are handed to a group that the broker is in. Only v2alpha1 has no default for that.
    pub(crate) fn has_fs_group(&self) -> bool {
        let context = self.spec.get("podSecurityContext");
        if context.is_set() { context.has("fsGroup") } else { self.api != ApiVersion::V2alpha1 }
    }
}
