//! Settings from a file: bare, or inside the policy or constraint that a cluster runs.

use serde_json::Value;

use super::{Problem, Source};
use crate::settings::Settings;

const HELP: &str =
    "give the settings alone, or one Kubewarden policy or Gatekeeper constraint that holds them";

pub(crate) fn read_settings(source: &Source) -> Result<Settings, Problem> {
    let mut candidates = Vec::new();
    let documents = source.documents();
    for &span in &documents {
        let document = source.read(span)?.root.to_json();
        let objects = document["items"].as_array().map_or(std::slice::from_ref(&document), Vec::as_slice);
        candidates.extend(objects.iter().filter_map(settings_in).cloned());
    }
    // A cluster may run one policy to default and another to validate, with the same settings.
    candidates.dedup();
    match candidates.as_slice() {
        [settings] => Settings::from_json(settings)
            .map_err(|error| Problem::new(error.to_string(), "correct the setting")),
        [] if documents.is_empty() => Ok(Settings::default()),
        [] => Err(Problem::new("no document holds settings for this policy", HELP)),
        _ => Err(Problem::new("several documents hold settings, and they differ", HELP)),
    }
}

fn settings_in(object: &Value) -> Option<&Value> {
    let Some(api_version) = object["apiVersion"].as_str() else { return Some(object) };
    let spec = &object["spec"];
    match api_version.split('/').next()? {
        "policies.kubewarden.io" if spec["module"].is_string() => {
            let mut rules = spec["rules"].as_array().into_iter().flatten().peekable();
            let is_ours = rules.peek().is_none() || rules.any(|rule| names_our_group(&rule["apiGroups"]));
            is_ours.then_some(&spec["settings"])
        }
        "constraints.gatekeeper.sh" => {
            let mut kinds = spec["match"]["kinds"].as_array().into_iter().flatten().peekable();
            let is_ours = kinds.peek().is_none() || kinds.any(|kind| names_our_group(&kind["apiGroups"]));
            is_ours.then_some(&spec["parameters"])
        }
        _ => None,
    }
}

fn names_our_group(groups: &Value) -> bool {
    groups.as_array().is_some_and(|groups| groups.iter().any(|group| group == crate::resource::GROUP))
}
