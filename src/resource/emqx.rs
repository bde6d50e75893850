//! The kind `EMQX`.

use std::fmt;

use super::{ApiKey, Role, Template};
use crate::kubernetes::{IntOrString, Metadata, Number, Part, Reading, Text};
use crate::report::{Field, Showable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ApiVersion {
    V2alpha1,
    V2beta1,
    V2,
    V3beta1,
}

impl ApiVersion {
    pub(crate) fn parse(version: &str) -> Option<Self> {
        match version {
            "v2alpha1" => Some(Self::V2alpha1),
            "v2beta1" => Some(Self::V2beta1),
            "v2" => Some(Self::V2),
            "v3beta1" => Some(Self::V3beta1),
            _ => None,
        }
    }
}

#[cfg(feature = "manifest")]
impl ApiVersion {
    /// Oldest first.
    pub(crate) const ALL: [Self; 4] = [Self::V2alpha1, Self::V2beta1, Self::V2, Self::V3beta1];

    /// One that a resource can be migrated to.
    pub(crate) fn parse_target(version: &str) -> Option<Self> {
        Self::parse(version).filter(|&api| api > Self::V2alpha1)
    }
}

impl Showable for ApiVersion {}

impl fmt::Display for ApiVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::V2alpha1 => "v2alpha1",
            Self::V2beta1 => "v2beta1",
            Self::V2 => "v2",
            Self::V3beta1 => "v3beta1",
        })
    }
}

/// The two Services that the operator makes from a template.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ServiceKind {
    Listeners,
    Dashboard,
}

impl Showable for ServiceKind {}

/// The word that the operator appends to the resource's name.
impl fmt::Display for ServiceKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Listeners => "listeners",
            Self::Dashboard => "dashboard",
        })
    }
}

#[derive(Clone)]
pub(crate) struct Emqx<'a> {
    pub api: ApiVersion,
    pub metadata: Metadata<'a>,
    /// `None` while `generateName` is yet to give one.
    pub name: Option<&'a str>,
    pub image: Text<'a>,
    pub(crate) spec_part: Part<'a>,
    templates: [Template<'a>; 2],
}

impl<'a> Emqx<'a> {
    pub(super) fn new(root: &Part<'a>, api: ApiVersion) -> Self {
        let (metadata, spec) = (Metadata::of(root), root.get("spec"));
        Self {
            api,
            name: metadata.name().filled(),
            metadata,
            image: spec.get("image").into(),
            templates: Role::BOTH.map(|role| Template::new(&spec, role, api)),
            spec_part: spec,
        }
    }

    pub(crate) fn reading(&self) -> Reading {
        self.spec_part.reading
    }

    pub(crate) fn has_spec(&self) -> bool {
        self.spec_part.is_set()
    }

    pub(crate) fn template(&self, role: Role) -> &Template<'a> {
        &self.templates[role as usize]
    }

    /// HOCON text, or in v3beta1 a JSON object.
    pub(crate) fn config_part(&self) -> Part<'a> {
        self.spec_part.at(match self.api {
            ApiVersion::V2alpha1 => "bootstrapConfig",
            ApiVersion::V2beta1 | ApiVersion::V2 => "config.data",
            ApiVersion::V3beta1 => "config.roots",
        })
    }

    /// Whether an update replaces each root of the running config, instead of merging into it.
    pub(crate) fn replaces_config_roots(&self) -> bool {
        self.spec_part.json["config"]["mode"]
            .as_str()
            .is_some_and(|mode| mode.eq_ignore_ascii_case("replace"))
    }

    /// A Service's template, whether or not it is written. `None` if it is turned off.
    pub(crate) fn service_part(&self, kind: ServiceKind) -> Option<Part<'a>> {
        let key = if kind == ServiceKind::Listeners {
            "listenersServiceTemplate"
        } else {
            "dashboardServiceTemplate"
        };
        (self.spec_part.json[key]["enabled"] != false).then(|| self.spec_part.get(key))
    }

    pub(crate) fn wants_service(&self, kind: ServiceKind) -> bool {
        self.service_part(kind).is_some()
    }

    /// With its default as its value.
    pub(crate) fn cluster_domain(&self) -> Text<'a> {
        let written = Text::from(self.spec_part.get("clusterDomain"));
        if written.is_blank() { Text { value: Some("cluster.local"), ..written } } else { written }
    }

    pub(crate) fn revision_history_limit(&self) -> Option<Number> {
        self.spec_part.find("revisionHistoryLimit").map(Number::from)
    }

    /// Each entry of `imagePullSecrets`, and its name.
    pub(crate) fn pull_secrets(&self) -> impl Iterator<Item = (Field, Text<'a>)> {
        let entries =
            self.spec_part.list("imagePullSecrets").into_iter().filter(|entry| entry.json.is_object());
        entries.map(|entry| (entry.field.clone(), entry.get("name").into()))
    }

    pub(crate) fn api_keys_field(&self) -> Field {
        self.spec_part.field.key("bootstrapAPIKeys")
    }

    /// `None` if the whole list is left to Flux.
    pub(crate) fn api_keys(&self) -> Option<Vec<ApiKey<'a>>> {
        let is_known = !self.spec_part.json["bootstrapAPIKeys"].is_string();
        is_known.then(|| self.spec_part.list("bootstrapAPIKeys").into_iter().map(ApiKey).collect())
    }

    /// `maxUnavailable` and `maxSurge` of a roll-out of replicants, in v3beta1.
    pub(crate) fn rollout_budgets(&self) -> [IntOrString<'a>; 2] {
        ["maxUnavailable", "maxSurge"]
            .map(|key| self.spec_part.at("updateStrategy.replicants").get(key).into())
    }

    /// The settings for evacuating a node, if any differs from what the CRD fills in.
    pub(crate) fn tuned_evacuation(&self) -> Option<Field> {
        const DEFAULTS: [(&str, i64); 3] =
            [("connEvictRate", 1000), ("sessEvictRate", 1000), ("waitTakeover", 10)];
        let written = self.spec_part.find("updateStrategy")?.find("evacuationStrategy")?;
        let is_tuned = |&(key, default): &(&str, i64)| {
            written.json[key].as_i64().is_some_and(|value| value != default && value != 0)
        };
        DEFAULTS.iter().any(is_tuned).then_some(written.field)
    }
}
