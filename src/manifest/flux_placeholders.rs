//! Finds the broker's placeholders that Flux would blank.

use serde_json::Value;

use crate::report::{Field, Finding, Shown, Span, say};
use crate::resource::flux::unescaped_placeholders;
use crate::rules::fields::PLACEHOLDER_LOST_TO_FLUX;

pub(super) fn find(resource: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    gather(&resource["spec"], &Field::at("spec"), false, &mut findings);
    findings
}

/// `is_brokers` tells whether the broker gets what is in this field.
fn gather(json: &Value, field: &Field, is_brokers: bool, findings: &mut Vec<Finding>) {
    match json {
        Value::Object(fields) => {
            let is_variable = json["name"].as_str().is_some_and(|name| name.starts_with("EMQX_"));
            for (key, value) in fields {
                let is_its = is_brokers
                    || matches!(key.as_str(), "config" | "bootstrapConfig")
                    || is_variable && key == "value";
                gather(value, &field.key(key.clone()), is_its, findings);
            }
        }
        Value::Array(items) => {
            (0..)
                .zip(items)
                .for_each(|(index, item)| gather(item, &field.item(index, item), is_brokers, findings));
        }
        Value::String(text) if is_brokers => {
            let is_config_text = ["spec.config.data", "spec.bootstrapConfig"].map(Field::at).contains(field);
            findings.extend(unescaped_placeholders(text).map(|(at, name)| {
                // What follows a dot is the author's own text.
                let shown = Shown::name(name.split(['.', '[']).find(|part| !part.is_empty()).unwrap_or("."));
                let message =
                    say!("`${{{}}}` is replaced by Flux, so the broker never gets this placeholder", shown);
                let finding =
                    Finding::warning(field, message, "double its dollar sign, unless Flux is to fill it in");
                finding
                    .about_fault(name)
                    .with_span(is_config_text.then(|| Span::new(at, at + name.len() + 3)))
                    .of_rule(PLACEHOLDER_LOST_TO_FLUX)
            }));
        }
        _ => {}
    }
}
