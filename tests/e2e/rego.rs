//! What `opa` can check: the template, on answers recorded from the real provider, and the settings' schema.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cluster::tools::{self, command, items, run, text};
use emqx_policy::Settings;
use serde_json::{Map, Value, json};
use tempfile::TempDir;
use testbed::{Authority, Client, Daemon, free_address};

use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<TempDir>] = scenarios![
    the_template_passes_its_tests_on_recorded_answers,
    the_schema_and_the_policy_accept_the_same_settings
];

fn the_template_passes_its_tests_on_recorded_answers(folder: &mut TempDir) -> Result<()> {
    let template = tools::documents(&tools::read("policies/gatekeeper/template.yaml")?)?;
    let source = text(&template[0]["spec"]["targets"][0]["code"][0]["source"]["rego"]);
    fs::write(folder.path().join("template.rego"), source)?;
    let opa = |arguments: &[&str], flag: &[&str]| {
        let mut opa = Command::new("opa");
        opa.args(arguments).args(flag).arg("tests/rego").args(flag).arg(folder.path());
        run(&mut opa, "")?.success()
    };

    let keys = opa(&["eval", "--format", "raw", "data.emqxpolicy_test.keys"], &["--data"])?.json()?;
    let recorded = json!({"recorded": {
        "working": record(&keys, Provider::Running(""))?,
        "refusing": record(&keys, Provider::Running("--max-body 10"))?,
        "stopped": record(&keys, Provider::Stopped)?,
    }});
    fs::write(folder.path().join("recorded.json"), recorded.to_string())?;
    print!("{} ... ", opa(&["test"], &[])?.stdout.trim());
    Ok(())
}

enum Provider {
    /// With these options.
    Running(&'static str),
    Stopped,
}

/// For each key, what Gatekeeper's `external_data` would make of the provider's answer.
fn record(keys: &Value, provider: Provider) -> Result<Map<String, Value>> {
    let (folder, authority, address) = (tools::scratch()?, Authority::new()?, free_address()?);
    authority.issue(folder.path())?;
    let client = Client::new(address, &authority, None)?;
    let _server = match provider {
        Provider::Stopped => None,
        Provider::Running(options) => {
            let arguments =
                format!("serve --listen {address} --tls-cert tls.crt --tls-key tls.key {options}");
            let mut server = Daemon::start(command(env!("CARGO_BIN_EXE_emqx-policy"), &folder, &arguments))?;
            server.wait_for("the provider", |_| client.get("/readyz"))?;
            Some(server)
        }
    };
    let answer = |key: &Value| {
        let request = json!({"apiVersion": "externaldata.gatekeeper.sh/v1beta1", "kind": "ProviderRequest", "request": {"keys": [key]}});
        match client.post("/provider", &request).and_then(|response| response.json()) {
            Ok(body) => {
                let pairs = |field: &str| -> Vec<Value> {
                    let found =
                        items(&body["response"]["items"]).iter().filter(|item| !item[field].is_null());
                    found.map(|item| json!([item["key"], item[field]])).collect()
                };
                json!({"responses": pairs("value"), "errors": pairs("error"), "status_code": 200, "system_error": ""})
            }
            Err(fault) => {
                json!({"responses": null, "errors": null, "status_code": 500, "system_error": fault.to_string()})
            }
        }
    };
    Ok(items(keys).iter().map(|key| (text(key).to_owned(), answer(key))).collect())
}

fn the_schema_and_the_policy_accept_the_same_settings(_: &mut TempDir) -> Result<()> {
    let schema: Value = serde_json::from_str(&tools::read("policies/settings.schema.json")?)?;
    let values = json!([
        true, 2, "true", "2.2.29", "v3.0.0-rc.4", "1.2.8", "5.8", "ee", "example.com/lb", "a b", [], ["Secret"], ["Pod"],
        {"zero-replicants": "off"}, {"zero-replicants": false}, {"zero-replicants": "loud"},
    ]);
    let keys = schema["properties"]
        .as_object()
        .context("no properties")?
        .keys()
        .map(String::as_str)
        .chain(["unknown"]);
    let samples: Vec<Value> =
        keys.flat_map(|key| items(&values).iter().map(move |value| json!({key: value}))).collect();

    let query = "[json.match_schema(sample, input.schema)[0] | some sample in input.samples]";
    let mut opa = Command::new("opa");
    opa.args(["eval", "--format", "raw", "--stdin-input", query]);
    let matches = run(&mut opa, &json!({"schema": schema, "samples": samples}).to_string())?.json()?;
    ensure!(items(&matches).len() == samples.len(), "opa answered {matches}");
    for (sample, is_match) in samples.iter().zip(items(&matches)) {
        ensure!(
            *is_match == Settings::from_json(sample).is_ok(),
            "only the schema says {is_match} of {sample}"
        );
    }
    Ok(())
}
