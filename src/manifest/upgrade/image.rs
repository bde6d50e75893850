//! A resource as it is before and after its broker's image gets another tag.

use serde_json::Value;

use super::Revision;
use crate::broker::{Broker, Reference, stock};
use crate::settings::{Image, Releases, Settings};

/// Stands for an image that a Flux variable hides.
const HIDDEN_REPOSITORY: &str = "hidden/broker";

pub(super) struct Retagged {
    pub old: Value,
    pub new: Value,
    /// Under these, both tags say which release they are, even where that came from the settings before.
    pub settings: Settings,
}

impl Retagged {
    /// `None` if it runs no broker.
    pub(super) fn of(Revision { object, settings }: Revision, releases: Releases) -> Option<Self> {
        let mut retagged = Self {
            old: object.clone(),
            new: object.clone(),
            settings: Settings { broker_version: None, ..settings.clone() },
        };
        let places = places(object, settings);
        for place in &places {
            let written = object.pointer(place)?.as_str().filter(|image| !image.contains("${"));
            let repository = written.map_or(HIDDEN_REPOSITORY, |image| Reference::split(image).repository);
            let edition = settings.image(repository).and_then(|listed| listed.edition);
            retagged
                .settings
                .images
                .insert(0, Image { repository: repository.into(), version: None, edition });
            let current = Broker::of_image(written, settings).releases;
            if Broker::of_image(written, &retagged.settings).releases != current || written.is_none() {
                *retagged.old.pointer_mut(place)? = tagged(repository, current).into();
            }
            *retagged.new.pointer_mut(place)? = tagged(repository, Some(releases)).into();
        }
        (!places.is_empty()).then_some(retagged)
    }
}

/// Where it has a broker's image, as JSON pointers.
fn places(object: &Value, settings: &Settings) -> Vec<String> {
    let mut places = Vec::from_iter(object["spec"]["image"].is_string().then(|| "/spec/image".to_owned()));
    for list in ["/spec/template/spec/containers", "/spec/containers"] {
        let containers = object.pointer(list).and_then(Value::as_array).into_iter().flatten().enumerate();
        let is_broker =
            |it: &Value| it["image"].as_str().is_some_and(|image| stock::is_broker_image(image, settings));
        places.extend(containers.filter(|(_, it)| is_broker(it)).map(|(at, _)| format!("{list}/{at}/image")));
    }
    places
}

fn tagged(repository: &str, releases: Option<Releases>) -> String {
    let tag = releases.map_or("unknown".into(), |releases| releases.to_string());
    format!("{repository}:{}", tag.trim_end_matches(".x"))
}
