//! The files that describe the policy to other tools agree with the crate and with each other.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use emqx_policy::Settings;
use emqx_policy::unstable::SETTING_KEYS;
use serde::Deserialize;
use serde_json::{Value, json};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const KUBEWARDEN_POLICIES: [&str; 4] = [
    "policies/kubewarden/scale.yaml",
    "policies/kubewarden/validating.yaml",
    "policies/kubewarden/mutating.yaml",
    "policies/kubewarden/warn-only.yaml",
];

fn documents(path: &str) -> Result<Vec<Value>> {
    let text = fs::read_to_string(path).context(path.to_owned())?;
    serde_norway::Deserializer::from_str(&text).map(|document| Ok(Value::deserialize(document)?)).collect()
}

fn document(path: &str) -> Result<Value> {
    Ok(documents(path)?.swap_remove(0))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn the_module_and_its_catalogue_entry_describe_this_crate() -> Result<()> {
    let (metadata, package) = (document("metadata.yml")?, document("artifacthub-pkg.yml")?);
    for (annotation, field, expected) in [
        ("title", "name", env!("CARGO_PKG_NAME")),
        ("version", "version", VERSION),
        ("description", "description", env!("CARGO_PKG_DESCRIPTION")),
        ("license", "license", env!("CARGO_PKG_LICENSE")),
    ] {
        assert_eq!(metadata["annotations"][format!("io.kubewarden.policy.{annotation}")], expected);
        assert_eq!(package[field], expected);
    }
    let rules = package["annotations"]["kubewarden/rules"].as_str().context("no rules")?;
    assert_eq!(serde_norway::from_str::<Value>(rules)?, metadata["rules"]);
    assert_eq!(package["annotations"]["kubewarden/mutation"], metadata["mutating"].to_string());
    Ok(())
}

#[test]
fn every_address_has_this_version_as_its_tag() -> Result<()> {
    for path in KUBEWARDEN_POLICIES
        .into_iter()
        .chain(["policies/kubewarden/kustomization.yaml", "artifacthub-pkg.yml"])
    {
        let text = fs::read_to_string(path)?;
        let tags: BTreeSet<_> =
            text.lines().filter_map(|line| Some(line.split_once("/emqx-policy:v")?.1)).collect();
        assert_eq!(tags, [VERSION].into(), "{path}");
    }
    assert_eq!(document("policies/server/kustomization.yaml")?["images"][0]["newTag"], format!("v{VERSION}"));
    Ok(())
}

#[test]
fn kubewarden_policies_are_consistent_with_their_settings() -> Result<()> {
    let rules = &document("metadata.yml")?["rules"];
    for path in KUBEWARDEN_POLICIES {
        for policy in documents(path)? {
            let spec = &policy["spec"];
            assert_ne!(
                Settings::from_json(&spec["settings"])?,
                Settings::default(),
                "{path} names no operator"
            );
            // Kubewarden turns a patch from a policy that is not mutating into a denial.
            assert_eq!(spec["mutating"], spec["settings"]["mutate"] == true, "{path}");
            if spec["backgroundAudit"] == true {
                assert_eq!(&spec["rules"], rules, "{path}");
            }
        }
    }
    Ok(())
}

#[test]
fn the_schema_has_every_setting_with_its_real_default() -> Result<()> {
    let schema = document("policies/settings.schema.json")?;
    let properties = schema["properties"].as_object().context("no properties")?;
    assert_eq!(properties.keys().map(String::as_str).collect::<BTreeSet<_>>(), SETTING_KEYS.into());
    for (key, property) in properties {
        assert_eq!(Settings::from_json(&json!({key: property["default"]}))?, Settings::default(), "{key}");
        for value in items(&property["examples"]).iter().chain(items(&property["enum"])) {
            assert_ne!(Settings::from_json(&json!({key: value}))?, Settings::default(), "{key}");
        }
    }
    Ok(())
}

#[test]
fn the_form_and_the_usage_text_have_every_setting() -> Result<()> {
    let (form, schema) = (document("questions-ui.yml")?, document("policies/settings.schema.json")?);
    let usage = fs::read_to_string("policies/kubewarden/README.md")?;
    assert_eq!(items(&form["questions"]).len(), SETTING_KEYS.len());
    for key in SETTING_KEYS {
        let question =
            items(&form["questions"]).iter().find(|question| question["variable"] == key).context(key)?;
        let property = &schema["properties"][key];
        assert_eq!(
            (&question["default"], &question["options"]),
            (&property["default"], &property["enum"]),
            "{key}"
        );
        assert!(usage.contains(&format!("| `{key}` |")), "{key}");
    }
    Ok(())
}
