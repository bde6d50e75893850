//! The npm package: YAML text in, plain objects out. Their types are in `types.d.ts`.

mod options;

use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::manifest::{Problem, Report, Resource, Source};
use crate::rules;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// Judges every EMQX and Rebalance resource in YAML or JSON text. It throws only for bad arguments.
#[wasm_bindgen(unchecked_return_type = "Results<Report>")]
pub fn check(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    let checker = options::checker(&options)?;
    each_resource(&string(&text)?, |source, resource| {
        Some(with_ends(&checker.check(source, resource), source))
    })
}

/// The text with every fix made, keeping its comments and layout.
#[wasm_bindgen(unchecked_return_type = "Fixed")]
pub fn fix(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    to_js(&options::checker(&options)?.fix(&Source::new(&string(&text)?)))
}

/// The listeners that each EMQX resource will run, and the Service ports that will exist.
#[wasm_bindgen(unchecked_return_type = "Results<Overview>")]
pub fn show(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    let checker = options::checker(&options)?;
    each_resource(&string(&text)?, |source, resource| checker.overview(source, resource))
}

/// Every rule, with its reference page.
#[wasm_bindgen(unchecked_return_type = "Rule[]")]
pub fn rules() -> Result<JsValue, JsError> {
    let entries = rules::families().iter().flat_map(|(family, rules)| {
        rules.iter().map(move |rule| json!({"name": rule.name, "family": family, "summary": rule.summary(), "page": rule.page()}))
    });
    to_js(&entries.collect::<Vec<_>>())
}

/// The generated glue would crash on a `Buffer`, which is what `readFileSync` gives without an encoding.
fn string(text: &JsValue) -> Result<String, JsError> {
    text.as_string().ok_or_else(|| JsError::new("the manifest must be a string"))
}

#[derive(Serialize)]
struct Results<T> {
    resources: Vec<T>,
    problems: Vec<Problem>,
}

fn each_resource<T: Serialize>(
    text: &str,
    handle: impl Fn(&Source, &Resource) -> Option<T>,
) -> Result<JsValue, JsError> {
    let source = Source::new(text);
    let mut results = Results { resources: Vec::new(), problems: Vec::new() };
    for span in source.documents() {
        match source.read(span) {
            Ok(document) => {
                results
                    .resources
                    .extend(document.resources().iter().filter_map(|resource| handle(&source, resource)));
            }
            Err(problem) => results.problems.push(problem),
        }
    }
    to_js(&results)
}

/// An editor underlines a range, so findings get their ends too.
fn with_ends(report: &Report, source: &Source) -> serde_json::Value {
    let mut json = json!(report);
    for (index, finding) in report.findings.iter().enumerate() {
        let (line, column) = source.position(finding.span.unwrap_or_default().end());
        json["findings"][index]["endLine"] = line.into();
        json["findings"][index]["endColumn"] = column.into();
    }
    json
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    js_sys::JSON::parse(&serde_json::to_string(value)?).map_err(|_| JsError::new("the result is too large"))
}
