//! Settings from a file: bare, or inside the policies or constraints that a cluster runs.

use serde_json::Value;

use super::{Problem, Source};
use crate::report::{Shown, say};
use crate::resource::GROUP;
use crate::settings::Settings;

const HELP: &str =
    "give the settings alone, or the Kubewarden policy or Gatekeeper constraint that holds them";

pub(crate) fn read_settings(source: &Source) -> Result<Settings, Problem> {
    let documents = source.documents();
    let mut found: Option<Settings> = None;
    for &span in &documents {
        let document = source.read(span)?.root.to_json();
        let objects = document["items"].as_array().map_or(std::slice::from_ref(&document), Vec::as_slice);
        for (json, is_enforced) in objects.iter().filter_map(settings_in) {
            let problem = |message: Shown, help| source.problem(span.start(), message, help);
            let mut settings = Settings::from_json(json).map_err(|error| problem(say!("{}", error), HELP))?;
            settings.enforce &= is_enforced;
            settings.mutate &= is_enforced;
            found = Some(match found {
                Some(earlier) => together(earlier, settings).ok_or_else(|| {
                    problem("these settings differ from those of an earlier document".into(), "keep one")
                })?,
                None => settings,
            });
        }
    }
    let empty = documents.is_empty().then(Settings::default);
    found.or(empty).ok_or_else(|| Problem::new("no document holds settings for this policy", HELP))
}

/// A cluster may run one policy that defaults, one that denies and one that warns.
fn together(one: Settings, other: Settings) -> Option<Settings> {
    let (enforce, mutate) = (one.enforce || other.enforce, one.mutate || other.mutate);
    let both = Settings { enforce, mutate, ..one };
    (both == Settings { enforce, mutate, ..other }).then_some(both)
}

/// The settings, and whether the engine acts on the verdict. `None` for other kinds and other policies.
fn settings_in(object: &Value) -> Option<(&Value, bool)> {
    let Some(api_version) = object["apiVersion"].as_str() else { return Some((object, true)) };
    let spec = &object["spec"];
    match api_version.split('/').next()? {
        "policies.kubewarden.io" if spec["module"].is_string() && matches_our_group(&spec["rules"]) => {
            Some((&spec["settings"], spec["mode"] != "monitor"))
        }
        "constraints.gatekeeper.sh" if matches_our_group(&spec["match"]["kinds"]) => {
            let action = &spec["enforcementAction"];
            Some((&spec["parameters"]["settings"], action != "warn" && action != "dryrun"))
        }
        _ => None,
    }
}

/// A file cut down to its settings has no rules at all.
fn matches_our_group(rules: &Value) -> bool {
    let names_it =
        |rule: &Value| rule["apiGroups"].as_array().is_some_and(|groups| groups.contains(&GROUP.into()));
    rules.as_array().is_none_or(|rules| rules.iter().any(names_it))
}
