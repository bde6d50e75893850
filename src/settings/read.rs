//! Reading settings from JSON. Serde's derived errors would quote values and offer no nearest name.

use serde_json::Value;

use super::{Edition, Image, Level, Releases, Settings, SettingsError, Version};
use crate::report::{Severity, Shown, say};

type Read<T> = Result<T, SettingsError>;

/// What higher layers know of the names that settings hold.
#[derive(Clone, Copy)]
pub(crate) struct Names {
    /// It is asked for only if the settings name a rule.
    pub of_rules: fn() -> Vec<&'static str>,
    pub is_load_balancer_class: fn(&str) -> bool,
}

impl Settings {
    /// Every key of the settings.
    pub(crate) const KEYS: [&str; 11] = [
        "operatorVersion",
        "brokerVersion",
        "brokerEdition",
        "images",
        "licenseProvided",
        "enforce",
        "mutate",
        "loadBalancerClass",
        "rules",
        "allowExemptions",
        "lookups",
    ];

    /// What `lookups` may list.
    pub(crate) const LOOKUP_KINDS: [&str; 3] = ["ConfigMap", "Secret", "EMQX"];

    pub(crate) fn read(json: &Value, names: Names) -> Read<Self> {
        let mut settings = Self::default();
        let entries = match json {
            Value::Null => return Ok(settings),
            Value::Object(entries) => entries,
            _ => return Err(SettingsError("the settings must be an object".into())),
        };
        for (key, value) in entries {
            if !Self::KEYS.contains(&key.as_str()) {
                return Err(unknown("setting", key, &Self::KEYS));
            }
            // Forms and Helm charts write a setting that was left blank in these two ways.
            if !value.is_null() && value != "" {
                settings.set(key, value, names)?;
            }
        }
        Ok(settings)
    }

    fn set(&mut self, key: &str, value: &Value, names: Names) -> Read<()> {
        let flag = || value.as_bool().ok_or_else(|| must_be(key, "true or false, without quotes"));
        match key {
            "operatorVersion" => {
                let parse = |text: &str| Version::parse(text).filter(|version| version.major >= 2);
                self.operator_version =
                    Some(word(key, value, parse, "a whole version from 2.0.0 on, such as \"2.2.29\"")?);
            }
            "brokerVersion" => {
                self.broker_version =
                    Some(word(key, value, Releases::parse, "a version in quotes, such as \"5.8.9\"")?);
            }
            "brokerEdition" => self.broker_edition = Some(word(key, value, Edition::parse, "`ce` or `ee`")?),
            "loadBalancerClass" => {
                let parse = |text: &str| (names.is_load_balancer_class)(text).then(|| text.to_owned());
                self.load_balancer_class =
                    Some(word(key, value, parse, "a name such as \"example.com/internal\"")?);
            }
            "images" => self.images = images(value, names)?,
            "licenseProvided" => self.license_provided = flag()?,
            "enforce" => self.enforce = flag()?,
            "mutate" => self.mutate = flag()?,
            "allowExemptions" => self.allow_exemptions = flag()?,
            "lookups" => {
                self.lookups =
                    kinds(value).ok_or_else(|| must_be(key, "a list of `ConfigMap`, `Secret` and `EMQX`"))?;
            }
            "rules" => self.levels = levels(value, &(names.of_rules)())?,
            _ => return Err(unknown("setting", key, &Self::KEYS)),
        }
        Ok(())
    }
}

fn kinds(value: &Value) -> Option<Vec<&'static str>> {
    let known = |kind: &Value| Settings::LOOKUP_KINDS.into_iter().find(|known| kind == known);
    value.as_array()?.iter().map(known).collect()
}

fn images(value: &Value, names: Names) -> Read<Vec<Image>> {
    const KEYS: [&str; 2] = ["brokerVersion", "brokerEdition"];
    let malformed = || {
        must_be("images", "an object from repository, without a tag, to `brokerVersion` and `brokerEdition`")
    };
    let mut images = Vec::new();
    for (repository, entry) in value.as_object().ok_or_else(malformed)? {
        let has_tag = repository.rsplit('/').next().is_some_and(|name| name.contains([':', '@']));
        if has_tag || !(entry.is_object() || entry.is_null()) {
            return Err(malformed());
        }
        if let Some((key, _)) =
            entry.as_object().into_iter().flatten().find(|(key, _)| !KEYS.contains(&key.as_str()))
        {
            return Err(unknown("setting of an image", key, &KEYS));
        }
        let Settings { broker_version: version, broker_edition: edition, .. } = Settings::read(entry, names)?;
        images.push(Image { repository: repository.clone(), version, edition });
    }
    Ok(images)
}

fn levels(value: &Value, rule_names: &[&'static str]) -> Read<Vec<(&'static str, Level)>> {
    let entries = value.as_object().ok_or_else(|| must_be("rules", "an object from rule name to level"))?;
    let mut levels = Vec::new();
    for (name, level) in entries {
        let rule =
            rule_names.iter().find(|rule| *rule == name).ok_or_else(|| unknown("rule", name, rule_names))?;
        let level = match level {
            _ if level == "error" => Level::On(Severity::Error),
            _ if level == "warning" => Level::On(Severity::Warning),
            // Kubernetes reads YAML 1.1, where an unquoted `off` is false.
            Value::Bool(false) => Level::Off,
            _ if level == "off" => Level::Off,
            _ => return Err(must_be(&format!("rules.{rule}"), "`error`, `warning` or `off`")),
        };
        levels.push((*rule, level));
    }
    Ok(levels)
}

fn word<T>(key: &str, value: &Value, parse: impl Fn(&str) -> Option<T>, expected: &'static str) -> Read<T> {
    value.as_str().and_then(parse).ok_or_else(|| must_be(key, expected))
}

fn must_be(key: &str, expected: &'static str) -> SettingsError {
    SettingsError(say!("setting `{}` must be {}", Shown::name(key), expected))
}

fn unknown(kind: &'static str, name: &str, known: &[&'static str]) -> SettingsError {
    let shown = Shown::name(name);
    let nearest = known.iter().min_by_key(|candidate| strsim::osa_distance(&shown, candidate));
    SettingsError(say!("unknown {} `{}`; the nearest valid one is `{}`", kind, shown, nearest.unwrap_or(&"")))
}
