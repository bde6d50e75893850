//! The npm package: YAML text in, plain objects out. Their types are in `types.d.ts`.

pub(crate) mod assist;
mod options;

use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::manifest::assist::Language;
use crate::manifest::{Checker, Input, Problem, Report, Resource, Source};
use crate::resource::ApiVersion;
use crate::rules;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// Judges every EMQX, Rebalance and EMQX workload in YAML or JSON text, among its other objects.
/// It throws only for bad arguments.
#[wasm_bindgen(unchecked_return_type = "Results<Report>")]
pub fn check(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    let (checker, old) = options::checker(&options)?;
    if let Language::Hocon(file) = options::language(&options)? {
        let text = string(&text)?;
        let source = Source::new(&text);
        let report = Report::of_config(checker.check_config(&source, file));
        return to_js(&Results { resources: vec![with_ends(&report, &source)], problems: Vec::new() });
    }
    let old = Source::new(&old);
    let old_input = Input::of_one(&old, &checker);
    to_js(&results(&string(&text)?, &checker, |source, resource, input| {
        Some(with_ends(&checker.check(source, resource, input, &old_input), source))
    }))
}

/// The text with every fix made, keeping its comments and layout.
#[wasm_bindgen(unchecked_return_type = "Fixed")]
pub fn fix(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    to_js(&options::checker(&options)?.0.fix(&Source::new(&string(&text)?)))
}

/// The text with its resources carried to a later API version, and what `check` says of the result.
#[wasm_bindgen(unchecked_return_type = "Migrated")]
pub fn migrate(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    #[wasm_bindgen(unchecked_param_type = "ApiVersion")] to: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Pick<Options, 'settings' | 'flux' | 'selfContained'>")]
    options: JsValue,
) -> Result<JsValue, JsError> {
    let (text, (checker, old)) = (string(&text)?, options::checker(&options)?);
    let to = to.as_string().as_deref().and_then(ApiVersion::parse_target);
    let to = to.ok_or_else(|| JsError::new("`to` must be \"v2beta1\", \"v2\" or \"v3beta1\""))?;
    if checker.upgrade.is_some() || !old.is_empty() {
        return Err(JsError::new("`migrate` takes neither option `old` nor an upgrade"));
    }
    let migrated = checker.migrate(&Source::new(&text), to);
    let checker = checker.serving(to);
    let result = if migrated.problems.is_empty() { migrated.text.as_str() } else { "" };
    let checked = results(result, &checker, |source, resource, input| {
        Some(with_ends(&checker.check(source, resource, input, &Input::default()), source))
    });
    let mut json = json!(migrated);
    json["checked"] = checked.resources.into();
    to_js(&json)
}

/// The listeners that each EMQX resource will run, and the Service ports that will exist.
#[wasm_bindgen(unchecked_return_type = "Results<Overview>")]
pub fn show(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    let (checker, _) = options::checker(&options)?;
    to_js(&results(&string(&text)?, &checker, |source, resource, input| {
        checker.overview(source, resource, input)
    }))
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

fn results<T>(
    text: &str,
    checker: &Checker,
    handle: impl Fn(&Source, &Resource, &Input) -> Option<T>,
) -> Results<T> {
    let source = Source::new(text);
    let input = Input::of_one(&source, checker);
    let mut results = Results { resources: Vec::new(), problems: Vec::new() };
    for span in source.documents() {
        match source.read(span) {
            Ok(document) => {
                results.resources.extend(
                    document
                        .objects()
                        .iter()
                        .filter(|it| checker.is_subject(it))
                        .filter_map(|it| handle(&source, it, &input)),
                );
            }
            Err(problem) => results.problems.push(problem),
        }
    }
    results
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
