//! No command prints a piece of a secret, in any format, on either stream.

use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;
use serde_json::{Value, json};

use crate::inputs;
use crate::invariants::Releases;
use crate::secrets::{CONFIGS, GUARDRAILS, MARK, VARIABLES, secret};

/// `fix --write` comes last, since it changes the file.
const ON_MANIFESTS: [&str; 13] = [
    "check new.yaml",
    "check new.yaml --format json",
    "check new.yaml --format sarif",
    "check new.yaml --format github",
    "check new.yaml --old old.yaml",
    "check old.yaml --old new.yaml --flux",
    "check new.yaml --upgrade-broker 6.2.2 --upgrade-operator 2.3.0",
    "show new.yaml",
    "show new.yaml --format json",
    "migrate new.yaml --to v3beta1",
    "migrate new.yaml --to v3beta1 --flux",
    "fix new.yaml",
    "fix new.yaml --write",
];

/// What is read from a Secret: variables of several types, and each kind of file. The empty ones stand for all.
const SECRET_KEYS: &[&str] = &[
    "",
    "",
    "",
    "",
    "",
    "",
    "PLAIN",
    "EMQX_DASHBOARD__DEFAULT_PASSWORD",
    "EMQX_MQTT",
    "EMQX_MQTT__MAX_INFLIGHT",
    "EMQX_NAME",
    "EMQX_HOST",
    "EMQX_NODE__NAME",
    "EMQX_SECURITY_PROFILE",
    "EMQX_LICENSE__KEY",
    "EMQX_CLUSTER__DISCOVERY_STRATEGY",
    "EMQX_LISTENERS__TCP__DEFAULT__BIND",
    "EMQX_LISTENERS__TCP__DEFAULT__ZONE",
    "EMQX_LISTENERS__WSS__DEFAULT__SSL_OPTIONS__CERTFILE",
    "acl.conf",
    "users.csv",
    "tls.crt",
    "keys",
    "base.hocon",
];
const SHAPES: &[&str] =
    &["%", "\"%\"", "{% = 1}", "[{%: %}]", "/%", "%\n", "user_id,%\n%\n", "{allow, %, all, [\"%\"]}."];
const READS_FILES: &str = r#"
authorization.sources = [{type = file, path = "/mnt/acl.conf"}]
authentication = [{mechanism = password_based, backend = built_in_database, bootstrap_file = "/mnt/users.csv"}]
listeners.ssl.default.ssl_options.certfile = "/mnt/tls.crt"
"#;

/// Each case starts a dozen processes, so there are fewer of them.
fn few() -> Config {
    let config = crate::seeded();
    Config { cases: config.cases.div_ceil(8), ..config }
}

/// Both streams of each command.
fn printed(files: &[(&str, &str)], commands: &[Vec<&str>]) -> Vec<[String; 2]> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let run = |arguments| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
        let output = command.args(arguments).current_dir(&folder).output().unwrap();
        let streams = [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).to_lowercase());
        assert!(!streams[1].contains("usage:") && !streams[1].contains("panicked"), "{}", streams[1]);
        streams
    };
    commands.iter().map(run).collect()
}

fn assert_hidden(manifest: &str, releases: Releases) -> Result<(), TestCaseError> {
    let settings = json!({"operatorVersion": releases.operator().0, "mutate": true, "rules": *GUARDRAILS});
    let (settings, old) = (settings.to_string(), yaml(&releases.resource("", &[])));
    let commands = ON_MANIFESTS.map(|it| it.split(' ').chain(["--settings", "settings.json"]).collect());
    let files = [("new.yaml", manifest), ("old.yaml", &old), ("settings.json", &settings)];
    for (command, streams) in ON_MANIFESTS.iter().zip(printed(&files, &commands)) {
        prop_assert!(!streams.concat().contains(MARK), "{command}\n{manifest}\n{}", streams.concat());
    }
    Ok(())
}

fn yaml(object: &Value) -> String {
    serde_norway::to_string(object).unwrap()
}

/// With a comma for `fix` to remove, on the line of the secret or near it.
fn config() -> impl Strategy<Value = String> {
    let quotes = select(&["", "\"", "\"\"\""][..]);
    let endings = select(&["\n", ",\n", "\nmqtt { max_inflight = 1, }\n"][..]);
    (select(CONFIGS), secret(), quotes, endings).prop_map(|(config, secret, quote, ending)| {
        config.replace('%', &format!("{quote}{secret}{quote}")) + ending
    })
}

proptest! {
    #![proptest_config(few())]

    #[test]
    fn in_the_config(config in config(), is_on_one_line in any::<bool>(), releases in inputs::releases()) {
        let object = releases.resource(&config, &[]);
        assert_hidden(&if is_on_one_line { object.to_string() } else { yaml(&object) }, releases)?;
    }

    #[test]
    fn in_a_variable_that_may_lack_its_quotes(name in select(VARIABLES), secret in secret(), quote in select(&["", "'"][..]), is_flow in any::<bool>(), releases in inputs::releases()) {
        let entry = if is_flow { "{name: NAME, value: VALUE}" } else { "name: NAME\n        value: VALUE" };
        let manifest = yaml(&releases.resource("mqtt { max_inflight = 1, }", &[("NAME", "VALUE")]));
        prop_assert!(manifest.contains("name: NAME\n        value: VALUE"));
        let entry = entry.replace("NAME", name).replace("VALUE", &format!("{quote}{secret}{quote}"));
        assert_hidden(&manifest.replace("name: NAME\n        value: VALUE", &entry), releases)?;
    }

    #[test]
    fn in_the_name_of_a_variable(name in select(VARIABLES), joint in select(&["=", " ", "\t", ": "][..]), secret in secret(), releases in inputs::releases()) {
        assert_hidden(&yaml(&releases.resource("", &[(&format!("{name}{joint}{secret}"), "")])), releases)?;
    }

    #[test]
    fn in_a_secret_that_is_named(key in select(SECRET_KEYS), shape in select(SHAPES), secret in secret(), map in select(&["stringData", "data"][..]), is_workload in any::<bool>(), releases in inputs::releases()) {
        let mut object = releases.resource(READS_FILES, &[]);
        let (volumes, mounts) = (json!([{"name": "files", "secret": {"secretName": "all"}}]), json!([{"name": "files", "mountPath": "/mnt"}, {"name": "files", "mountPath": "/opt/emqx/etc/base.hocon", "subPath": "base.hocon"}]));
        let (from, env) = (json!([{"secretRef": {"name": "all"}}]), json!([{"name": "EMQX_LOG__CONSOLE__LEVEL", "value": "$(PLAIN)"}]));
        if is_workload {
            let files = json!([{"name": "EMQX_API_KEY__BOOTSTRAP_FILE", "value": "/mnt/keys"}, {"name": "EMQX_AUTHORIZATION__SOURCES", "value": "[{type = file, path = \"/mnt/acl.conf\"}]"}, env[0]]);
            let container = json!({"name": "emqx", "image": object["spec"]["image"], "envFrom": from, "env": files, "volumeMounts": mounts});
            object = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "broker"}, "spec": {"containers": [container], "volumes": volumes}});
        } else {
            let half = json!({"secretName": "all", "secretKey": "keys"});
            object["spec"]["bootstrapAPIKeys"] = json!([{"secretRef": {"key": half, "secret": half}}]);
            object["spec"]["coreTemplate"]["spec"] = json!({"envFrom": from, "env": env, "extraVolumes": volumes, "extraVolumeMounts": mounts});
        }
        let value = shape.replace('%', &secret);
        // Every key gets the value if none is picked, since one fault may hide another.
        let keys = SECRET_KEYS.iter().filter(|it| !it.is_empty() && (key.is_empty() || **it == key));
        let values: Value = keys.map(|key| (*key, value.clone())).collect();
        let named = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "all"}, map: values});
        let manifest = [yaml(&object), yaml(&named)].join("---\n");
        assert_hidden(&manifest, releases)?;
        let with_source = printed(&[("new.yaml", &manifest)], &[vec!["check", "new.yaml", "--show-source"]]).concat().concat();
        prop_assert!(!with_source.contains(MARK), "{manifest}\n{with_source}");
    }

    #[test]
    fn in_a_bare_config(config in config(), name in select(VARIABLES), secret in secret()) {
        let variable = format!("{name}={secret}");
        let conf = |command, rest: &[&'static str]| [&["conf", command, "emqx.conf", "--broker-version", "5.8.9"], rest].concat();
        let check = |format| [conf("check", &["--format", format]), vec!["--env", &variable]].concat();
        let mut printed = printed(&[("emqx.conf", &config)], &[conf("parse", &[]), check("human"), check("json")]);
        // Printing the tree is what `conf parse` is for.
        printed[0][0].clear();
        let printed = printed.concat().concat();
        prop_assert!(!printed.contains(MARK), "{config}\n{printed}");
    }
}
