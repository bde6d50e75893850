//! The `options` argument. Errors name the option and never repeat its value.

use serde_json::Value;
use wasm_bindgen::{JsError, JsValue};

use crate::manifest::assist::{ConfigFile, Language};
use crate::manifest::{Checker, Problem, Source, Upgrade};
use crate::report::{Shown, text};
use crate::settings::{Releases, Settings, Version};

const KEYS: [&str; 7] =
    ["settings", "language", "old", "flux", "selfContained", "upgradeOperator", "upgradeBroker"];

/// With the text of the option `old`, which may hold neighbours too.
pub(super) fn checker(options: &JsValue) -> Result<(Checker, String), JsError> {
    if options.is_undefined() || options.is_null() {
        return Ok(Default::default());
    }
    let json = js_sys::JSON::stringify(options).ok().and_then(|json| json.as_string());
    read(&json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
        .map_err(|fault| JsError::new(&fault))
}

pub(super) fn language(options: &JsValue) -> Result<Language, JsError> {
    let given = js_sys::Reflect::get(options, &"language".into()).unwrap_or_default();
    match given.as_string().as_deref() {
        None if given.is_undefined() || given.is_null() => Ok(Language::Yaml),
        Some("yaml") => Ok(Language::Yaml),
        Some("hocon") => Ok(Language::Hocon(ConfigFile::Main)),
        _ => Err(JsError::new("option `language` must be \"yaml\" or \"hocon\"")),
    }
}

fn read(options: &Value) -> Result<(Checker, String), String> {
    let mut keys = options.as_object().ok_or("the options must be a plain object")?.keys();
    if let Some(key) = keys.find(|key| !KEYS.contains(&key.as_str())) {
        let advice = match text::nearest(key, KEYS) {
            _ if Settings::KEYS.contains(&key.as_str()) => "it belongs in `settings`".to_owned(),
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("the options are {}", Shown::listed(KEYS, "and")),
        };
        return Err(format!("unknown option `{}`; {advice}", Shown::name(key)));
    }
    let operator = |value: &Value| Version::parse(value.as_str()?).filter(|version| version.major >= 2);
    let mut checker = Checker {
        settings: match &options["settings"] {
            Value::String(file) => crate::manifest::read_settings(&Source::new(file))
                .map_err(|problem| unreadable("settings", &problem))?,
            json => Settings::from_json(json).map_err(|error| error.to_string())?,
        },
        flux: option(options, "flux", Value::as_bool, "true or false")?.unwrap_or_default(),
        is_self_contained: option(options, "selfContained", Value::as_bool, "true or false")?
            .unwrap_or_default(),
        upgrade: Upgrade::to(
            option(
                options,
                "upgradeOperator",
                operator,
                "a whole version from 2.0.0 on, such as \"2.2.29\"",
            )?,
            option(
                options,
                "upgradeBroker",
                |value| Releases::parse(value.as_str()?),
                "a version such as \"5.8.9\"",
            )?,
        ),
        ..Checker::default()
    };
    if let Some(old) = option(options, "old", Value::as_str, "YAML or JSON text")? {
        if checker.upgrade.is_some() {
            return Err("option `old` cannot be used with an upgrade".into());
        }
        let source = Source::new(old);
        for span in source.documents() {
            let document = source.read(span).map_err(|problem| unreadable("old", &problem))?;
            let mut resources = document.objects();
            resources.retain(|object| checker.is_subject(object));
            for resource in resources {
                checker
                    .old
                    .add(resource.identity(), resource.to_json())
                    .map_err(|fault| format!("option `old` {fault}"))?;
            }
        }
    }
    Ok((checker, options["old"].as_str().unwrap_or_default().to_owned()))
}

fn option<'o, T>(
    options: &'o Value,
    key: &str,
    read: impl Fn(&'o Value) -> Option<T>,
    expected: &str,
) -> Result<Option<T>, String> {
    let value = Some(&options[key]).filter(|value| !value.is_null());
    value.map(|value| read(value).ok_or_else(|| format!("option `{key}` must be {expected}"))).transpose()
}

fn unreadable(key: &str, problem: &Problem) -> String {
    let line = problem.line.map(|line| format!(", line {line}")).unwrap_or_default();
    format!("option `{key}`{line}: {}", problem.message)
}
