use std::fmt;

use super::{Emqx, Part};
use crate::report::Showable;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

/// `listenersServiceTemplate` or `dashboardServiceTemplate`, whether or not it is written.
#[derive(Clone)]
pub(crate) struct ServiceTemplate<'a> {
    pub kind: ServiceKind,
    pub whole: Part<'a>,
    pub spec: Part<'a>,
}

impl<'a> ServiceTemplate<'a> {
    pub(super) fn new(emqx: &Emqx<'a>, kind: ServiceKind) -> Self {
        let whole = emqx.spec.get(match kind {
            ServiceKind::Listeners => "listenersServiceTemplate",
            ServiceKind::Dashboard => "dashboardServiceTemplate",
        });
        Self { kind, spec: whole.get("spec"), whole }
    }

    pub(crate) fn is_enabled(&self) -> bool {
        self.whole.json["enabled"] != false
    }

    /// `spec.type`, or its default.
    pub(crate) fn service_type(&self) -> Option<&'a str> {
        let written = self.spec.get("type");
        if written.is_empty() { Some("ClusterIP") } else { written.text() }
    }

    pub(crate) fn is_load_balancer(&self) -> bool {
        self.spec.json["type"] == "LoadBalancer"
    }

    /// Whether clients outside the cluster can reach it.
    pub(crate) fn is_external(&self) -> bool {
        self.is_load_balancer() || self.spec.json["type"] == "NodePort"
    }
}
