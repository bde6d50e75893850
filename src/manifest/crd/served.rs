//! Which CRD a resource is held to, and whether the operator serves its API version at all.

use serde_json::Value;

use super::facts::{Api, FACTS};
use crate::kubernetes::Reading;
use crate::operator::{Operator, releases};
use crate::report::{Field, Finding, Severity, Shown, say, text};
use crate::resource::{ApiVersion, GROUP};
use crate::rules::fields::UNSERVED_API_VERSION;
use crate::settings::{Releases, Settings, Version};

const KINDS: [&str; 2] = ["EMQX", "Rebalance"];

/// The CRD of one API version, as one operator release has it.
pub(super) struct Schema {
    pub api: &'static Api,
    pub release: Version,
    /// The release was not stated in the settings.
    pub is_assumed: bool,
    /// The release is newer than the facts, so nothing is proven.
    pub is_beyond_facts: bool,
}

impl Schema {
    /// As in "v2beta1 of operator 2.2.29 (assumed)".
    pub(super) fn name(&self) -> Shown {
        let Api { version, .. } = self.api;
        match (self.is_beyond_facts, self.is_assumed) {
            (true, _) => say!("{} as far as it is known", version),
            (_, true) => say!("{} of operator {} (assumed)", version, self.release),
            _ => say!("{} of operator {}", version, self.release),
        }
    }
}

/// Whether a document is meant as one of the resources that are judged, even if its type is misspelt.
pub(crate) fn is_ours(api_version: Option<&str>, kind: &str) -> bool {
    match api_version {
        Some(api_version) if api_version.starts_with(GROUP) => {
            kind.is_empty() || text::nearest(kind, KINDS).is_some()
        }
        // Other projects have a kind called Rebalance, and may have one called EMQX.
        Some(api_version) => {
            kind == KINDS[0] && (api_version.contains("emqx.") || !api_version.contains('/'))
        }
        None => kind == KINDS[0],
    }
}

/// `None` if no CRD is known for the resource.
pub(super) fn schema(object: &Value, settings: &Settings, findings: &mut Vec<Finding>) -> Option<Schema> {
    let (kind, api_version) =
        (object["kind"].as_str().unwrap_or_default(), object["apiVersion"].as_str().unwrap_or_default());
    if Reading::File.is_left_to_flux(api_version) {
        return None;
    }
    let Some(kind) = KINDS.into_iter().find(|known| *known == kind) else {
        let fault = match kind {
            "" => "the resource has no `kind`".into(),
            _ => say!("{} has no kind `{}`", GROUP, Shown::name(kind)),
        };
        let message = say!("{}, so the API server refuses it", fault);
        let help = say!("write `kind: {}`", text::nearest(kind, KINDS).unwrap_or(KINDS[0]));
        findings.push(Finding::error(&Field::at("kind"), message, help).of_rule(UNSERVED_API_VERSION));
        return None;
    };
    let version = api_version.strip_prefix(GROUP).and_then(|rest| rest.strip_prefix('/')).unwrap_or_default();
    let apis = || FACTS.apis.iter().filter(move |api| api.kind == kind && api.version == version);
    let newest_known = FACTS.apis.iter().map(|api| api.releases.last).max()?;
    let stated = settings.operator_version;
    let at = |release: Version, is_assumed| {
        let modelled = modelled(release);
        let api = apis().find(|api| api.releases.contains(modelled))?;
        let is_beyond_facts = !releases::KNOWN.iter().any(|known| known.contains(release));
        Some(Schema { api, release: modelled, is_assumed, is_beyond_facts })
    };
    if let Some(schema) = stated.and_then(|release| at(release, false)) {
        return Some(schema);
    }
    let served_by = apis()
        .map(|api| api.releases)
        .reduce(|one, other| Releases::between(one.first.min(other.first), one.last.max(other.last)));
    if stated.is_some() || served_by.is_none() {
        let is_proven = match stated {
            Some(release) => modelled(release) == release || served_by.is_some(),
            None => !may_be_newer(version, newest_known),
        };
        findings.push(unserved(kind, api_version, stated, served_by, is_proven));
    }
    at(assumed(kind, version)?, true)
}

/// The newest release with facts that is not newer than this one.
fn modelled(release: Version) -> Version {
    let earlier = FACTS.apis.iter().filter(|api| api.releases.first <= release);
    earlier.map(|api| api.releases.last.min(release)).max().unwrap_or(release)
}

fn assumed(kind: &str, version: &str) -> Option<Version> {
    let api = if kind == KINDS[0] { ApiVersion::parse(version)? } else { ApiVersion::V2beta1 };
    Some(Operator::of(api, &Settings::default()).version)
}

/// API versions follow the operator's major version.
fn may_be_newer(version: &str, newest_known: Version) -> bool {
    let major =
        version.strip_prefix('v').and_then(|rest| rest.split(char::is_alphabetic).next()?.parse().ok());
    major.is_some_and(|major: u16| major >= newest_known.major)
}

fn unserved(
    kind: &'static str,
    api_version: &str,
    operator: Option<Version>,
    served_by: Option<Releases>,
    is_proven: bool,
) -> Finding {
    let is_offered = |api: &&Api| {
        api.kind == kind && operator.is_none_or(|release| api.releases.contains(modelled(release)))
    };
    let mut offered: Vec<Shown> =
        FACTS.apis.iter().filter(is_offered).map(|api| say!("`{}/{}`", GROUP, api.version)).collect();
    offered.sort();
    offered.dedup();
    let written = match api_version {
        "" => "without an `apiVersion`".into(),
        _ => say!("as `{}`", Shown::name(api_version)),
    };
    let message = match operator.filter(|_| is_proven) {
        Some(release) => say!(
            "operator {} does not serve {} {}, so the API server refuses the resource",
            release,
            kind,
            written
        ),
        None if is_proven => {
            say!("no operator serves {} {}, so the API server refuses the resource", kind, written)
        }
        None => say!("no known operator serves {} {}, so the resource was not checked", kind, written),
    };
    let help = match offered.as_slice() {
        [] => say!("remove the resource: this operator has no kind {}", kind),
        _ => say!("write it as {}", Shown::listed(offered, "or")),
    };
    let written_api = api_version.rsplit('/').next().and_then(ApiVersion::parse).filter(|_| kind == KINDS[0]);
    let help = match written_api.zip(operator.and_then(Operator::newest_api)) {
        Some((from, to)) if from < to => {
            say!("run `emqx-policy migrate --to {}`, since a new `apiVersion` alone loses settings", to)
        }
        _ => help,
    };
    let help = served_by
        .map_or(help.clone(), |releases| say!("{}; operators {} serve this version", help, releases));
    let severity = if is_proven { Severity::Error } else { Severity::Warning };
    Finding::new(severity, &Field::at("apiVersion"), message, help).of_rule(UNSERVED_API_VERSION)
}
