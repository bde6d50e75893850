use super::{Part, Role, ServiceKind, ServiceTemplate, Template};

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

/// A resource of the kind `EMQX`.
#[derive(Clone)]
pub(crate) struct Emqx<'a> {
    pub api: ApiVersion,
    pub metadata: Part<'a>,
    pub spec: Part<'a>,
}

impl<'a> Emqx<'a> {
    pub(super) fn new(root: Part<'a>, api: ApiVersion) -> Self {
        Self { api, metadata: root.get("metadata"), spec: root.get("spec") }
    }

    /// `None` while `generateName` is yet to give one.
    pub(crate) fn name(&self) -> Option<&'a str> {
        self.metadata.get("name").text().filter(|name| !name.is_empty())
    }

    pub(crate) fn image(&self) -> Part<'a> {
        self.spec.get("image")
    }

    /// HOCON text, or in v3beta1 a JSON object.
    pub(crate) fn config(&self) -> Part<'a> {
        self.spec.at(match self.api {
            ApiVersion::V2alpha1 => "bootstrapConfig",
            ApiVersion::V2beta1 | ApiVersion::V2 => "config.data",
            ApiVersion::V3beta1 => return self.spec.at("config.roots").for_broker(),
        })
    }

    pub(crate) fn cluster_domain(&self) -> Option<&'a str> {
        let domain = self.spec.get("clusterDomain");
        if domain.is_empty() { Some("cluster.local") } else { domain.text() }
    }

    pub(crate) fn template(&self, role: Role) -> Template<'a> {
        Template::new(self, role)
    }

    pub(crate) fn service_template(&self, kind: ServiceKind) -> ServiceTemplate<'a> {
        ServiceTemplate::new(self, kind)
    }
}
