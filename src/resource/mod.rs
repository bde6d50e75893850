//! One read-only view of a resource over all API versions, with the CRD's defaults applied.
//!
//! A mutating policy sees objects before schema validation, so null, absent and ill-typed fields are ordinary
//! input: each reads as "not known", and no rule concludes anything from it.

mod emqx;
mod flux;
mod meaning;
mod part;
mod quantity;
mod service_template;
mod template;

pub(crate) use emqx::{ApiVersion, Emqx};
pub(crate) use flux::Reading;
#[cfg(feature = "manifest")]
pub(crate) use flux::{count_left_to_flux, has_flux_variable};
pub(crate) use meaning::{may_be_the_same, same_meaning, same_meaning_but};
pub(crate) use part::Part;
pub(crate) use quantity::quantity;
pub(crate) use service_template::{ServiceKind, ServiceTemplate};
pub(crate) use template::{Role, Template};

pub(crate) const GROUP: &str = "apps.emqx.io";

/// A resource that the policy judges.
#[derive(Clone)]
pub(crate) enum Resource<'a> {
    Emqx(Emqx<'a>),
    Rebalance(Part<'a>),
}

impl<'a> Resource<'a> {
    /// `None` for other kinds, for the EMQX 4 kinds, which keep their own webhooks, and for API versions that
    /// are newer than this policy.
    pub(crate) fn of(object: &'a serde_json::Value, reading: Reading) -> Option<Self> {
        let version = object["apiVersion"].as_str()?.strip_prefix(GROUP)?.strip_prefix('/')?;
        let root = Part::root(object, reading);
        match (object["kind"].as_str()?, version) {
            ("EMQX", _) => Some(Self::Emqx(Emqx::new(root, ApiVersion::parse(version)?))),
            ("Rebalance", "v1beta4" | "v2beta1") => Some(Self::Rebalance(root)),
            _ => None,
        }
    }
}
