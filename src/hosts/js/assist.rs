//! What an editor in a page needs. Offsets are the indices of a JavaScript string, which count UTF-16 units.

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::{options, results, string, to_js};
use crate::manifest::assist::{Language, is_config};
use crate::manifest::{Checker, Input, Source};
use crate::report::{Finding, Span};

/// Whether a text is a bare config, such as an `emqx.conf`, or else a manifest.
#[wasm_bindgen(js_name = languageOf, unchecked_return_type = "Language")]
pub fn language_of(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
) -> Result<String, JsError> {
    let text = string(&text)?;
    Ok(if !text.contains("apiVersion") && is_config(&text) { "hocon" } else { "yaml" }.into())
}

/// The keys, values or variables that may stand at an offset, and the word that they replace.
#[wasm_bindgen(unchecked_return_type = "Completions | null")]
pub fn complete(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    offset: u32,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    let (text, checker) = (string(&text)?, options::checker(&options)?.0);
    let found = checker.complete(&text, options::language(&options)?, byte_offset(&text, offset));
    to_js(&found.map(|(word, items)| at(&text, word, json!({"items": items}))))
}

/// The facts of the key or variable at an offset.
#[wasm_bindgen(unchecked_return_type = "Hover | null")]
pub fn hover(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    offset: u32,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    let (text, checker) = (string(&text)?, options::checker(&options)?.0);
    let found = checker.hover(&text, options::language(&options)?, byte_offset(&text, offset));
    to_js(&found.map(|(word, facts)| at(&text, word, json!({"facts": facts}))))
}

/// The edits for the findings that touch a range. It judges the text again, several times.
#[wasm_bindgen(js_name = quickFixes, unchecked_return_type = "QuickFix[]")]
pub fn quick_fixes(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
    from: u32,
    to: u32,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsError> {
    let (text, checker, language) =
        (string(&text)?, options::checker(&options)?.0, options::language(&options)?);
    let (source, range) = (Source::new(&text), Span::new(byte_offset(&text, from), byte_offset(&text, to)));
    let judge = |text: &str| findings(text, &checker, language);
    let mut fixes = Vec::new();
    for finding in judge(&text).1.iter().filter(|it| it.span.is_some_and(|span| span.touches(range))) {
        for fix in checker.quick_fixes(&source, language, finding, &judge) {
            fixes.push(at(
                &text,
                fix.span,
                json!({"rule": finding.rule, "title": fix.title, "insert": fix.text, "mends": fix.is_mend}),
            ));
        }
    }
    to_js(&fixes)
}

/// With the number of documents that cannot be read.
fn findings(text: &str, checker: &Checker, language: Language) -> (usize, Vec<Finding>) {
    if let Language::Hocon(file) = language {
        return (0, checker.check_config(&Source::new(text), file));
    }
    let checked = results(text, checker, |source, resource, input| {
        Some(checker.check(source, resource, input, &Input::default()).findings)
    });
    (checked.problems.len(), checked.resources.concat())
}

/// An index beyond the end stands for the end.
fn byte_offset(text: &str, index: u32) -> usize {
    let mut left = index as usize;
    let is_reached =
        |character: char| left.checked_sub(character.len_utf16()).map(|rest| left = rest).is_none();
    text.find(is_reached).unwrap_or(text.len())
}

/// An object with the indices of a span added.
fn at(text: &str, span: Span, mut object: Value) -> Value {
    let index = |offset| Span::new(0, offset).of(text).encode_utf16().count().into();
    (object["from"], object["to"]) = (index(span.start()), index(span.end()));
    object
}
