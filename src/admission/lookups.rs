//! What admission reads from the cluster under `lookups`. One function lists it, the host gets it, and another judges.

use std::sync::Arc;

use serde_json::{Value, json};

use super::neighbours::{Neighbourhood, Variant};
use super::{Subject, Verdict, request};
use crate::deployment::named_by;
use crate::kubernetes::{Context, Found, Kind, Name, Neighbour, Reading, names};
use crate::resource::{EMQX, GROUP, Resource};
use crate::settings::Settings;

/// A host may make its calls one after another, so their number bounds a request's time.
const MOST_LOOKUPS: usize = 16;

/// One object to get.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Lookup {
    pub api_version: String,
    pub kind: &'static str,
    /// A DNS label.
    pub namespace: String,
    /// A DNS subdomain.
    pub name: String,
    /// A copy from a few seconds ago will not do.
    pub must_be_current: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Answer {
    Found(Value),
    /// The API server says that there is no object of this name.
    Absent,
    /// Any other failure.
    Unknown,
}

/// The objects that a request makes the host get.
pub(crate) struct Lookups {
    wanted: Vec<Lookup>,
    over_limit: Vec<Name>,
}

impl Lookups {
    /// `address` has the request's `namespace` and `resource`, which hosts read only under `lookups`.
    pub(crate) fn of(request: &Value, address: &Value, settings: &Settings) -> Self {
        let (named, version) = match request::read(request) {
            _ if settings.lookups.is_empty() => (Vec::new(), ""),
            _ if is_scale(request) && address["resource"]["group"] == GROUP => {
                let name = request["object"]["metadata"]["name"].as_str().unwrap_or_default();
                let version = address["resource"]["version"].as_str().unwrap_or_default();
                (vec![Name { kind: EMQX, name: name.into() }], version)
            }
            // Every operator that has a Rebalance serves this version.
            Ok(Some(subject)) if !subject.is_being_deleted() => (
                Resource::of(subject.object, subject.reading).map_or(Vec::new(), |it| named_by(&it)),
                "v2beta1",
            ),
            _ => (Vec::new(), ""),
        };
        let namespace = address["namespace"].as_str().unwrap_or_default();
        let mut lookups = Self { wanted: Vec::new(), over_limit: Vec::new() };
        for Name { kind, name } in named {
            let is_valid = names::is_dns_label(namespace)
                && names::is_dns_subdomain(&name)
                && names::is_dns_label(version);
            if !is_valid || !settings.lookups.contains(&kind.0) {
                continue;
            }
            if lookups.wanted.len() == MOST_LOOKUPS {
                lookups.over_limit.push(Name { kind, name });
                continue;
            }
            lookups.wanted.push(Lookup {
                api_version: if kind == EMQX { [GROUP, "/", version].concat() } else { "v1".into() },
                kind: kind.0,
                namespace: namespace.into(),
                name,
                must_be_current: is_scale(request),
            });
        }
        lookups
    }

    pub(crate) fn wanted(&self) -> &[Lookup] {
        &self.wanted
    }

    /// Judges the request. `answers` are those to [`Self::wanted`], in that order.
    pub(crate) fn review(
        self,
        request: &Value,
        settings: &Settings,
        answers: &mut dyn Iterator<Item = Answer>,
    ) -> Verdict {
        if is_scale(request) {
            let Some(Answer::Found(stored)) = answers.next() else { return Verdict::admitted() };
            return review_scale(request, &stored, settings);
        }
        let mut found: Vec<(Name, Found)> =
            self.over_limit.into_iter().map(|name| (name, Found::OverLimit)).collect();
        for (id, (Lookup { kind, name, .. }, answer)) in self.wanted.into_iter().zip(answers).enumerate() {
            let kind = Kind(kind);
            found.push((
                Name { kind, name },
                match answer {
                    Answer::Found(object) => {
                        Found::Present(Arc::new(Neighbour::read(kind, &object, Reading::Admission, id)))
                    }
                    Answer::Absent => Found::Absent(None),
                    Answer::Unknown => continue,
                },
            ));
        }
        let mut neighbours = Neighbourhood { variants: Vec::new(), is_provisional: true };
        if !found.is_empty() {
            neighbours.variants.push(Variant { context: Context::new(found), is_remote: false });
        }
        super::review_among(request, settings, &neighbours)
    }
}

fn is_scale(request: &Value) -> bool {
    request["subResource"] == "scale" && request["operation"] == "UPDATE"
}

/// A write to `scale` is an update of the replicants' number, and creates their template if there is none.
fn review_scale(request: &Value, stored: &Value, settings: &Settings) -> Verdict {
    let mut scaled = stored.clone();
    let Some(replicas) =
        crate::report::Field::at("spec.replicantTemplate.spec.replicas").place_in(&mut scaled)
    else {
        return Verdict::admitted();
    };
    // A Scale leaves out a number of 0.
    *replicas = json!(request["object"]["spec"]["replicas"].as_i64().unwrap_or(0));
    // A Scale has no place for a default.
    let settings = Settings { mutate: false, ..settings.clone() };
    super::review_subject(Subject::new(&scaled, Some(stored), Reading::Admission), &settings)
}
