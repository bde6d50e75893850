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
const ON_MANIFESTS: [&str; 11] = [
    "check new.yaml",
    "check new.yaml --format json",
    "check new.yaml --format sarif",
    "check new.yaml --format github",
    "check new.yaml --old old.yaml",
    "check old.yaml --old new.yaml --flux",
    "check new.yaml --upgrade-broker 6.2.2 --upgrade-operator 2.3.0",
    "show new.yaml",
    "show new.yaml --format json",
    "fix new.yaml",
    "fix new.yaml --write",
];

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
