//! What an upgrade of the operator or the broker would newly break.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::admission::Verdict;
use crate::broker::{Broker, Reference};
use crate::report::{Finding, Fingerprint};
use crate::settings::{Releases, Settings, Version};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Upgrade {
    operator: Option<Version>,
    broker: Option<Releases>,
}

impl Upgrade {
    /// `None` if nothing is upgraded.
    pub(crate) fn to(operator: Option<Version>, broker: Option<Releases>) -> Option<Self> {
        (operator.is_some() || broker.is_some()).then_some(Self { operator, broker })
    }

    /// The findings that the upgrade adds, or makes graver. `judge` takes an object, the stored one and settings.
    pub(super) fn newly_broken(
        &self,
        object: Value,
        settings: &Settings,
        judge: impl Fn(Value, Option<&Value>, &Settings) -> Verdict,
    ) -> Vec<Finding> {
        // Nothing admits a stored resource again when the operator is upgraded, so no default reaches it.
        let settings = Settings { mutate: false, ..settings.clone() };
        let upgraded = Settings {
            operator_version: self.operator.or(settings.operator_version),
            broker_version: self.broker.or(settings.broker_version),
            ..settings.clone()
        };
        let before = by_address(judge(object.clone(), None, &settings));
        let mut after = judge(object.clone(), None, &upgraded).findings;
        if let Some(retagged) = self.broker.and_then(|releases| retagged(&object, releases)) {
            // A new image is an update, which has rules of its own. Its ratchet would excuse what the operator's
            // upgrade has just broken, so those findings are kept as they were.
            let unratcheted: BTreeMap<_, _> =
                after.into_iter().map(|finding| (finding.address(), finding)).collect();
            after = judge(retagged, Some(&object), &upgraded).findings;
            for finding in &mut after {
                if let Some(graver) =
                    unratcheted.get(&finding.address()).filter(|other| other.severity > finding.severity)
                {
                    *finding = graver.clone();
                }
            }
        }
        after.retain(|finding| {
            before.get(&finding.address()).is_none_or(|old| old.severity < finding.severity)
        });
        after
    }
}

fn by_address(verdict: Verdict) -> BTreeMap<Fingerprint, Finding> {
    verdict.findings.into_iter().map(|finding| (finding.address(), finding)).collect()
}

/// The resource with another tag on its image; `None` if the release comes from the settings instead.
fn retagged(object: &Value, releases: Releases) -> Option<Value> {
    let tag = releases.to_string();
    let retag = |image: &mut Value| {
        Broker::of_image(Some(image.as_str()?), &Settings::default()).releases?;
        *image =
            format!("{}:{}", Reference::split(image.as_str()?).repository, tag.trim_end_matches(".x")).into();
        Some(())
    };
    let mut retagged = object.clone();
    let places = ["/spec/template/spec/containers", "/spec/containers"];
    match places.into_iter().find(|place| object.pointer(place).is_some()) {
        Some(place) => {
            let containers = retagged.pointer_mut(place)?.as_array_mut()?.iter_mut();
            containers.filter_map(|container| retag(container.get_mut("image")?)).last()?;
        }
        None => retag(retagged.pointer_mut("/spec/image")?)?,
    }
    Some(retagged)
}
