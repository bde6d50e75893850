//! Operator 2.3 mounts the file of API keys from another volume, at another path, and on cores only.

use serde_json::Value;

use super::config_text::ConfigText;
use super::plan::Plan;
use super::templates;
use crate::kubernetes::Part;
use crate::report::{Span, say};
use crate::resource::{Emqx, Role, Template};

const OLD_VOLUME: &str = "bootstrap-api-key";
const NEW_VOLUME: &str = "bootstrap-api-keys";
const OLD_PATH: &str = "/opt/emqx/data/bootstrap_api_key";
const NEW_PATH: &str = "/opt/emqx/etc/bootstrap_api_keys";

const NOT_ON_REPLICANTS: &str = "only cores get the file of API keys now";
const MOUNT_IT: &str =
    "if replicants need it, mount the operator's Secret of API keys through `extraVolumes`";

pub(super) fn follow(template: &Template, plan: &mut Plan) {
    let (spec, is_core) = (&template.spec_part, template.role == Role::Core);
    make_room(spec, plan);
    if is_core {
        templates::rename_mounts(spec, OLD_VOLUME, NEW_VOLUME, plan);
    } else {
        let mounts = templates::mounts_of(spec, OLD_VOLUME);
        mounts.iter().for_each(|mount| plan.retire(mount, NOT_ON_REPLICANTS, MOUNT_IT));
    }
    // Other containers have the file only where they mount it themselves.
    let keys = ["env", "command", "args", "lifecycle", "startupProbe", "readinessProbe", "livenessProbe"];
    let mut pending: Vec<Part> = keys.into_iter().rev().filter_map(|key| spec.find(key)).collect();
    while let Some(part) = pending.pop() {
        let names_it = |json: &Value| json.as_str().is_some_and(|text| !mentions(text).is_empty());
        match part.json.as_str() {
            None if !is_core && names_it(&part.json["value"]) => {
                plan.retire(&part, NOT_ON_REPLICANTS, MOUNT_IT)
            }
            None => pending.extend(part.entries().into_iter().map(|(_, it)| it).chain(part.items()).rev()),
            Some(_) if !names_it(part.json) => {}
            Some(_) if !is_core => plan.flag(&part.field, NOT_ON_REPLICANTS, MOUNT_IT),
            Some(text) => {
                let mut text = text.to_owned();
                mentions(&text).into_iter().rev().for_each(|span| text.replace_range(span.range(), NEW_PATH));
                plan.set(&part.field, text.into(), say!("the file of API keys is now {}", NEW_PATH));
            }
        }
    }
}

pub(super) fn follow_in_config(emqx: &Emqx, config: &mut ConfigText, plan: &mut Plan) {
    let is_in_comment =
        |span: &Span| config.read.comments.iter().any(|it| it.range().contains(&span.start()));
    let spans = mentions(&config.text).into_iter().filter(|span| !is_in_comment(span));
    let splices: Vec<_> = spans.map(|span| (span, NEW_PATH)).collect();
    if !splices.is_empty() && config.splice(splices) {
        let summary = say!("the file of API keys is now {}", NEW_PATH);
        plan.set(&emqx.config_part().field, config.text.clone().into(), summary);
    }
}

/// Renames a volume of the user's that has the operator's new name.
fn make_room(spec: &Part, plan: &mut Plan) {
    let volumes = spec.list("extraVolumes");
    let named = |name: &str| volumes.iter().find(|volume| volume.json["name"] == name);
    let Some(own) = named(NEW_VOLUME) else { return };
    let mut name = format!("own-{NEW_VOLUME}");
    while named(&name).is_some() {
        name.insert_str(0, "own-");
    }
    for user in std::iter::once(own).chain(&templates::mounts_of(spec, NEW_VOLUME)) {
        let summary = say!("renamed, since the operator now has a volume `{}`", NEW_VOLUME);
        plan.set(&user.field.key("name"), name.as_str().into(), summary);
    }
}

/// Where a text has the old path, and not a longer one.
fn mentions(text: &str) -> Vec<Span> {
    let is_in_path = |character: char| character.is_ascii_alphanumeric() || "_-./".contains(character);
    let spans = text.match_indices(OLD_PATH).map(|(at, _)| Span::new(at, at + OLD_PATH.len()));
    let is_whole = |span: &Span| {
        let before = &text[..span.start()];
        !text[span.end()..].starts_with(is_in_path)
            && (!before.ends_with(is_in_path) || before.ends_with("://"))
    };
    spans.filter(is_whole).collect()
}
