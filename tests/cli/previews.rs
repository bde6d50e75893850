//! What `--upgrade-broker` and `--upgrade-operator` tell beside their findings.

use serde_json::Value;

use crate::{emqx, piped, words};

fn running(release: &str, config: &str) -> String {
    emqx(&format!("  config:\n    data: |\n      license.key = evaluation\n      {config}\n"))
        .replace("emqx:5.8.9", &format!("emqx-enterprise:{release}"))
}

fn told(text: &str, flags: &str) -> String {
    piped(&format!("check - {flags}"), text).stdout
}

fn rows(text: &str, flags: &str, table: &str, keys: &[&str]) -> Vec<String> {
    let json = piped(&format!("check - --format json {flags}"), text).json();
    json["resources"][0]["preview"][table].as_array().unwrap().iter().map(|row| words(row, keys)).collect()
}

#[test]
fn each_step_is_told_what_applies_to_it() {
    let mysql = "actions.mysql.a.parameters.sql = \"INSERT INTO a VALUES (1)\"";
    for (from, to, config, says, is_silent_on) in [
        ("5.10.4", "5.9.3", "", "not among the supported paths", "rolling upgrade"),
        ("5.0.26", "5.9.3", "", "limiter settings", "routing table"),
        ("5.3.2", "5.10.4", "", "stop 2: EMQX 5.9 again, by stopping all nodes", "vendor supports"),
        ("5.8.11", "5.10.4", "", "may still have the old routing table", "durable"),
        ("5.6.1", "6.0.3", "", "stop 1: EMQX 5.8, 5.9 or 5.10", "vendor supports"),
        ("5.8.11", "5.9.3", "", "built-in licence allows one node", "older build"),
        ("5.10.4", "6.0.3", "", "durable sessions are lost", "stop 1"),
        ("5.10.4", "6.0.0", "", "may be an older build", "beyond the tables"),
        ("6.0.3", "6.1.4", "", "supports this step as a rolling upgrade", "durable"),
        ("6.1.4", "6.2.2", "", "EMQX_SECURITY_PROFILE", "6.3"),
        ("6.2.2", "6.3.0", "", "stop 1: EMQX 6.3.1 or later", "EMQX_SECURITY_PROFILE"),
        ("6.2.2", "6.3.1", "", "JSON from the Prometheus API", "SQL"),
        ("6.1.4", "6.1.5", mysql, "SQL templates", "6.3 removes"),
        ("5", "6.0.3", "", "durable sessions are lost", "vendor supports"),
        ("latest", "6.0.3", "", "the step itself cannot be judged", "vendor supports"),
        ("4.4.19", "5.8.11", "", "new cluster", "vendor supports"),
    ] {
        let told = told(&running(from, config), &format!("--upgrade-broker {to}"));
        assert!(told.contains(says) && !told.contains(is_silent_on), "{from} to {to}:\n{told}");
    }
}

#[test]
fn the_release_may_come_from_the_settings_and_the_broker_from_a_workload() {
    let hazard = "no rolling upgrade is supported";
    for image in ["example.com/broker:7", "\"${IMAGE}\"", "emqx/emqx:5"] {
        let text = emqx("").replace("emqx/emqx:5.8.9", image);
        assert!(told(&text, "--broker-version 5.6.1 --upgrade-broker 6.0.3").contains(hazard), "{image}");
    }
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: 'emqx/emqx:5.6.1'}]}}";
    let told = told(pod, "--upgrade-broker 6.0.3");
    assert!(told.contains(hazard) && told.contains("authorization.no_match"), "{told}");
}

#[test]
fn defaults_are_shown_for_what_is_used_and_not_set() {
    let changed = |config, to: &str| {
        rows(&running("6.0.3", config), &format!("--upgrade-broker {to}"), "defaults", &["key", "from", "to"])
    };
    let has = |rows: &[String], start: &str| rows.iter().any(|row| row.starts_with(start));
    let plain = changed("", "6.2.2");
    assert!(has(&plain, "listeners.ssl.default.ssl_options.reuse_sessions true false"), "{plain:?}");
    assert!(has(&plain, "node.dist_net_ticktime 2m 60s") && !has(&plain, "actions"), "{plain:?}");

    let config =
        "listeners.ssl.default.enable = false, node.dist_net_ticktime = 2m, actions.redis.a.connector = b";
    let own = changed(config, "6.2.2");
    assert!(has(&own, "actions.redis.a.resource_opts.batch_size 1 100"), "{own:?}");
    assert!(!has(&own, "listeners.ssl") && !has(&own, "node.dist_net_ticktime"), "{own:?}");

    let announced = changed("mqtt.strict_mode = false", "6.3.1");
    assert!(has(&announced, "listeners.tcp.default.tcp_backend gen_tcp socket"), "{announced:?}");
    assert!(!has(&announced, "mqtt.strict_mode") && !has(&announced, "dashboard.sso"), "{announced:?}");
}

#[test]
fn ports_and_services_that_change_are_shown() {
    let changed = |text: &str, flags| rows(text, flags, "ports", &["name", "from", "to"]);
    let quoted = running("5.10.4", "listeners.ws.default.enable = \"true\"");
    assert_eq!(
        changed(&quoted, "--upgrade-operator 2.3.0"),
        ["Service broker-listeners, port 8083/TCP ws-default null"]
    );
    assert_eq!(changed(&quoted, "--upgrade-broker 6.0.3"), [""; 0]);
    let named = emqx("  dashboardServiceTemplate: {metadata: {name: ui}}\n").replace("v2beta1", "v2alpha1");
    assert_eq!(
        changed(&named, "--upgrade-operator 2.2.29"),
        [
            "Service broker-dashboard, port 18083/TCP null dashboard",
            "Service ui, port 18083/TCP dashboard-listeners-http-bind null"
        ]
    );
}

#[test]
fn a_release_beyond_the_tables_is_no_clean_result() {
    let text = running("6.2.2", "mqtt.strict_mode = true");
    for (flag, instead) in
        [("broker 9.0.0", "against EMQX 6.2.2 instead"), ("operator 2.4.0", "as for operator 2.3.x instead")]
    {
        let run = piped(&format!("check - --deny-warnings --upgrade-{flag}"), &text);
        assert!(run.code == 1 && run.stdout.contains(instead), "{}", run.stdout);
    }
}

#[test]
fn an_operator_preview_names_no_other_release_and_points_to_migrate() {
    let v2 = running("5.10.4", "").replace("v2beta1", "v2");
    for flags in ["", "--operator-version 2.3.3", "--upgrade-broker 6.0.3"] {
        let told = told(&v2, &format!("--upgrade-operator 3.0.0 --settings /dev/null {flags}"));
        assert!(told.contains("migrate --to v3beta1") && told.contains("new cluster"), "{told}");
        assert!(!told.contains("assumed"), "{told}");
    }
    let tolerant = emqx("  coreTemplate: {spec: {toleRations: [{operator: Exists}]}}\n");
    let run = piped("check - --format json --upgrade-operator 2.3.0", tolerant);
    let mut pointing = run.findings(&["rule", "help"]);
    pointing.retain(|finding| finding.contains("migrate --to v2"));
    assert!(pointing.len() == 1 && pointing[0].starts_with("old-tolerations-lost"), "{}", run.stdout);
}

#[test]
fn the_kinds_for_emqx_4_do_not_pass_under_an_operator_that_lacks_them() {
    for kind in ["EmqxBroker", "EmqxEnterprise", "EmqxPlugin"] {
        let text = format!("apiVersion: apps.emqx.io/v1beta4\nkind: {kind}\nmetadata: {{name: a}}\n");
        let codes = ["--upgrade-operator 2.3.0", "--operator-version 2.3.0", "--upgrade-operator 2.2.29", ""];
        assert_eq!(codes.map(|flags| piped(&format!("check - {flags}"), &text).code), [1, 1, 0, 0], "{kind}");
    }
}

#[test]
fn every_format_has_the_preview() {
    for format in ["json", "sarif", "github"] {
        let told = told(&running("5.10.4", ""), &format!("--upgrade-broker 6.0.3 --format {format}"));
        assert!(
            told.contains("durable sessions are lost") && told.contains("authorization.no_match"),
            "{told}"
        );
    }
    assert_eq!(piped("check - --format json", emqx("")).json()["resources"][0]["preview"], Value::Null);
}

#[test]
fn a_step_that_cannot_be_judged_is_not_counted_as_clean() {
    for tag in ["latest", "4.4.19"] {
        let run = crate::piped(
            "check - --upgrade-broker 6.2.2 --format json",
            crate::emqx("").replace("5.8.9", tag),
        );
        assert!(
            run.findings(&["message"]).concat().contains("only its result was checked"),
            "{}",
            run.stdout
        );
    }
}
