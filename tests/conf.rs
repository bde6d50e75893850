//! `conf parse` and `conf check`, run as a user runs them.

#![cfg(feature = "cli")]

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

const NODE: &str = "node {cookie = c, data_dir = data}\n";

/// The exit status, standard output and standard error.
fn conf(text: &str, args: &str) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    fs::write(folder.path().join("emqx.conf"), text).expect("a temporary file");
    let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
    let output =
        command.current_dir(&folder).arg("conf").args(args.split(' ')).output().expect("the CLI runs");
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    (output.status.code(), out, err)
}

fn check(text: &str, args: &str) -> (Option<i32>, Value) {
    let (status, out, _) = conf(text, &format!("check emqx.conf --format json {args}"));
    (status, serde_json::from_str(&out).expect("a JSON report"))
}

#[test]
fn parse_prints_the_tree_that_the_release_reads() {
    let tree = |version| conf("\"a.b\" = 1", &format!("parse emqx.conf --broker-version {version}")).1;
    assert_eq!([tree("5.3.0"), tree("5.3.1")], ["{\"a\":{\"b\":1}}\n", "{\"a.b\":1}\n"]);
}

#[test]
fn a_syntax_error_gives_its_position_and_no_value() {
    let (status, out, err) = conf("\npassword = /hunter2", "parse emqx.conf --broker-version 5.8.9");
    assert_eq!((status, &*out), (Some(1), ""));
    assert!(err.contains("emqx.conf:2:12") && !err.contains("hunter2"), "{err}");
}

#[test]
fn check_applies_the_environment_and_lists_the_listeners() {
    let text = format!("{NODE}listeners.tcp.default.bind = nowhere");
    let (status, report) = check(&text, "--broker-version 5.8.9");
    assert_eq!((status, &report["loads"], &report["listeners"]), (Some(1), &json!(false), &Value::Null));
    assert_eq!(report["findings"][0]["line"], 2);

    let (status, report) =
        check(&text, "--broker-version 5.8.9 --env EMQX_LISTENERS__TCP__DEFAULT__BIND=1884");
    assert_eq!(status, Some(0));
    assert_eq!(report["listeners"]["listeners.tcp.default"], json!({"bind": "1884", "enable": true}));
}

#[test]
fn a_config_can_load_and_still_be_wrong() {
    let (status, report) =
        check(&format!("{NODE}listeners.tcp.second.bind = 1883"), "--broker-version 6.2.2");
    assert_eq!((status, &report["loads"]), (Some(1), &json!(true)));
    assert_eq!(report["findings"][0]["rule"], "colliding-ports");
}

#[test]
fn the_edition_is_open_source_unless_it_is_given() {
    let text = format!("{NODE}node.role = replicant");
    assert_eq!(check(&text, "--broker-version 5.8.6").1["loads"], false);
    for flag in ["--broker-edition", "--edition"] {
        assert_eq!(check(&text, &format!("--broker-version 5.8.11 {flag} ee")).1["loads"], true);
    }
}

#[test]
fn wrong_usage_exits_2_and_repeats_no_secret() {
    let (status, _, err) = conf(NODE, "check emqx.conf --broker-version 5.8.9 --env hunter2");
    assert!(status == Some(2) && err.contains("NAME=VALUE") && !err.contains("hunter2"), "{err}");
    assert_eq!(conf(NODE, "check absent.conf --broker-version 5.8.9").0, Some(2));
}

#[test]
fn of_two_variables_of_one_name_the_later_counts() {
    let status = |first: &str, second: &str| {
        let name = "EMQX_MQTT__MAX_INFLIGHT";
        conf(
            NODE,
            &format!("check emqx.conf --broker-version 5.8.9 --env {name}={first} --env {name}={second}"),
        )
        .0
    };
    assert_eq!((status("${?X}", "4"), status("4", "${?X}")), (Some(0), Some(1)));
}

#[test]
fn rules_have_the_levels_that_the_settings_give_them() {
    let folder = tempfile::tempdir().unwrap();
    let at = |level: &str| {
        let settings = folder.path().join("settings.yaml");
        fs::write(&settings, format!("rules: {{colliding-ports: {level}}}")).unwrap();
        let args = format!("--broker-version 6.2.2 --settings {}", settings.display());
        let (status, report) = check(&format!("{NODE}listeners.tcp.second.bind = 1883"), &args);
        (status, report["findings"][0]["severity"].clone())
    };
    assert_eq!([at("warning"), at("off")], [(Some(0), json!("warning")), (Some(0), Value::Null)]);
}

#[test]
fn a_required_file_must_lie_beside_the_config_unless_its_path_is_absolute() {
    let including =
        |path: &str| check(&format!("{NODE}include required(\"{path}\")"), "--broker-version 5.8.9");
    let (status, report) = including("absent.conf");
    assert_eq!((status, &report["loads"]), (Some(1), &json!(false)));
    assert_eq!(
        (&report["findings"][0]["rule"], &report["findings"][0]["line"]),
        (&json!("config-syntax"), &json!(2))
    );
    assert_eq!(including("/etc/emqx/absent.conf").0, Some(0));
}

#[test]
fn the_start_scripts_name_for_the_node_beats_the_other_one() {
    let config = format!("{NODE}cluster {{discovery_strategy = dns, dns.record_type = a}}");
    let loads = |name: &str| {
        let env = format!("--env EMQX_NODE_NAME={name} --env EMQX_NODE__NAME=emqx@other.example");
        check(&config, &format!("--broker-version 5.8.9 {env}")).1["loads"].clone()
    };
    assert_eq!([loads("emqx@10.0.0.1"), loads("emqx@host.example"), loads("")], [true, false, false]);
}
