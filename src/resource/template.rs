//! The templates of an `EMQX` for its two roles of pod.

use std::fmt;

use super::ApiVersion;
use crate::kubernetes::{Claim, IntOrString, Number, Part, same_meaning};
use crate::report::{Field, Showable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Core,
    Replicant,
}

impl Role {
    pub(crate) const BOTH: [Self; 2] = [Self::Core, Self::Replicant];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::Replicant => "replicant",
        }
    }
}

impl Showable for Role {}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// `coreTemplate` or `replicantTemplate`, whether or not it is written.
#[derive(Clone)]
pub(crate) struct Template<'a> {
    pub role: Role,
    pub(crate) part: Part<'a>,
    pub(crate) spec_part: Part<'a>,
    api: ApiVersion,
}

impl<'a> Template<'a> {
    pub(super) fn new(spec: &Part<'a>, role: Role, api: ApiVersion) -> Self {
        let part = spec.get(if role == Role::Core { "coreTemplate" } else { "replicantTemplate" });
        Self { role, spec_part: part.get("spec"), part, api }
    }

    pub(crate) fn field(&self) -> &Field {
        &self.part.field
    }

    pub(crate) fn is_written(&self) -> bool {
        self.part.is_set()
    }

    /// The field for its `spec`, if it is written without one.
    pub(crate) fn missing_spec(&self) -> Option<&Field> {
        (self.part.json.is_object() && !self.spec_part.is_set()).then_some(self.spec_field())
    }

    pub(crate) fn spec_field(&self) -> &Field {
        &self.spec_part.field
    }

    /// As it is written.
    pub(crate) fn replicas(&self) -> Number {
        self.spec_part.get("replicas").into()
    }

    pub(crate) fn min_available(&self) -> Option<IntOrString<'a>> {
        self.spec_part.find("minAvailable").map(IntOrString::from)
    }

    pub(crate) fn max_unavailable(&self) -> Option<IntOrString<'a>> {
        self.spec_part.find("maxUnavailable").map(IntOrString::from)
    }

    /// The one claim for the data directory.
    pub(crate) fn claim(&self) -> Claim<'a> {
        self.spec_part
            .get(if self.api == ApiVersion::V3beta1 {
                "persistentVolumeClaimSpec"
            } else {
                "volumeClaimTemplates"
            })
            .into()
    }

    /// The field of its spread constraints, if it has some and they are not those of another template.
    pub(crate) fn spread_unlike(&self, other: &Self) -> Option<Field> {
        const KEY: &str = "topologySpreadConstraints";
        let own = self.spec_part.find(KEY)?;
        (!own.is_empty() && !same_meaning(own.json, &other.spec_part.json[KEY])).then_some(own.field)
    }

    /// The field `toleRations`, if it has entries and they are not those of `tolerations`.
    pub(crate) fn tolerations_in_old_spelling(&self) -> Option<Field> {
        let old = self.spec_part.find("toleRations")?;
        (!old.is_empty() && !same_meaning(old.json, &self.spec_part.json["tolerations"])).then_some(old.field)
    }

    /// Whether a probe, written or defaulted, asks the container port of this name.
    pub(crate) fn probes_port_named(&self, name: &str) -> bool {
        let spec = self.spec_part.json;
        let has_default = spec["readinessProbe"].is_null() || spec["livenessProbe"].is_null();
        let names_it =
            |probe: &&str| ["httpGet", "tcpSocket"].iter().any(|action| spec[probe][action]["port"] == name);
        has_default && name == "dashboard" && self.api != ApiVersion::V2alpha1
            || ["startupProbe", "readinessProbe", "livenessProbe"].iter().any(names_it)
    }
}
