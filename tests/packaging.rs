//! The files that describe the policy to other tools agree with the crate and with each other.

use std::collections::BTreeSet;
use std::{env, fs};

use anyhow::{Context, Result};
use emqx_policy::Settings;
use emqx_policy::unstable::{SETTING_KEYS, rule_entries};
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
    let chart = document("policies/chart/Chart.yaml")?;
    assert_eq!([&chart["version"], &chart["appVersion"]], [VERSION; 2]);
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

/// A misspelt rule would stop the server from starting, so the chart's schema lists the rules too.
fn settings_schema_for_the_chart() -> Result<Value> {
    const HERE: &str = "#/properties/settings/";
    let text = fs::read_to_string("policies/settings.schema.json")?.replace("\"#/", &format!("\"{HERE}"));
    let mut schema: Value = serde_json::from_str(&text)?;
    schema.as_object_mut().context("no object")?.remove("$schema");
    let rules = &mut schema["properties"]["rules"];
    let level = std::mem::replace(&mut rules["additionalProperties"], false.into());
    let of_rule = json!({"$ref": format!("{HERE}definitions/level")});
    rules["properties"] = rule_entries().iter().map(|rule| (rule.name, of_rule.clone())).collect();
    schema["definitions"] = json!({"level": level});
    Ok(schema)
}

/// `make docs` runs this with `UPDATE_DOCS` set, which writes the files first.
#[test]
fn the_chart_is_up_to_date() -> Result<()> {
    let mut schema = document("policies/chart/values.schema.json")?;
    schema["properties"]["settings"] = settings_schema_for_the_chart()?;
    let template = "# `make docs` copies this from policies/gatekeeper/template.yaml.\n".to_owned()
        + &fs::read_to_string("policies/gatekeeper/template.yaml")?;
    for (path, wanted) in [
        ("policies/chart/values.schema.json", format!("{schema:#}\n")),
        ("policies/chart/files/constraint-template.yaml", template),
    ] {
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(path, &wanted)?;
        }
        assert!(fs::read_to_string(path)? == wanted, "run `make docs`; {path} is stale");
    }
    Ok(())
}
