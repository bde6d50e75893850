//! A body that has been read, and the objects that its review needs.

use serde_json::Value;

use super::endpoint::Endpoint;
use super::reader::Reader;
use super::refusal::Refusal;
use super::{provider, webhook};
use crate::Settings;
use crate::admission::{Lookup, Lookups};

pub(super) enum Question {
    Validate(Value),
    Mutate(Value),
    Provider(Vec<provider::Key>),
}

impl Question {
    /// `own` are the server's settings.
    pub(super) fn read(
        endpoint: Endpoint,
        body: &[u8],
        reader: &Reader,
        own: &Settings,
    ) -> Result<Self, Refusal> {
        match endpoint {
            Endpoint::Validate => webhook::request(body, reader).map(Self::Validate),
            Endpoint::Mutate => webhook::request(body, reader).map(Self::Mutate),
            Endpoint::Provider => provider::keys(body, reader, own).map(Self::Provider),
        }
    }

    /// Each once. The keys of a provider request share the limit of one resource.
    pub(super) fn wanted(&self, own: &Settings) -> Vec<Lookup> {
        let mut wanted = Vec::new();
        let mut add = |request, settings| {
            for lookup in Lookups::of(request, settings).wanted() {
                if wanted.len() < Lookups::MOST && !wanted.contains(lookup) {
                    wanted.push(lookup.clone());
                }
            }
        };
        match self {
            Self::Validate(request) => add(request, own),
            Self::Mutate(_) => {}
            Self::Provider(keys) => {
                keys.iter()
                    .flat_map(|key| &key.content)
                    .for_each(|(request, settings)| add(request, settings));
            }
        }
        wanted
    }
}
