//! Completion and hover.

use serde_json::Value;

use crate::client::{Client, edited};
use crate::{HEAD, with_config};

fn with_env(entries: &str) -> String {
    HEAD.replace(
        " {spec: {maxUnavailable: 1}}",
        &format!("\n    spec:\n      env:\n        {}", entries.replace('\n', "\n        ")),
    )
}

fn with_roots(lines: &str) -> String {
    let head = HEAD.replace("v2beta1", "v3beta1").replace("5.8.9", "6.0.0");
    format!("{head}  config:\n    roots:\n      {}\n", lines.replace('\n', "\n      "))
}

fn items(client: &mut Client, name: &str, text: &str) -> Vec<Value> {
    client.ask_at_cursor("completion", name, text).as_array().cloned().unwrap_or_default()
}

#[test]
fn what_is_offered_fits_the_place_the_release_and_the_union() {
    let mut client = Client::in_folder(&[]);
    let pod = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n    - image: emqx:5.8.9\n      env:\n        - name: EMQX_LOG__‸\n";
    let map = "apiVersion: v1\nkind: ConfigMap\ndata:\n  ";
    for (text, offered, withheld) in [
        (with_config("‸"), "mqtt", "max_inflight"),
        (with_config("mqtt.max_‸"), "max_inflight", "mqtt"),
        (with_config("mqtt {\n  max_qos_allowed = 1\n  ‸"), "max_inflight", "max_qos_allowed"),
        (with_config("a = = [}]\nlisteners.tcp.‸"), "default", "bind"),
        (with_config("log.console.level = ‸"), "warning", "true"),
        (with_config("mqtt.retain_available = t‸"), "true", "warning"),
        (with_config("authentication = [{ backend = mysql, ‸ }]"), "query", "url"),
        (with_config("authentication = [{ ‸\n backend = \"http\" }]"), "url", "query"),
        (with_config("authentication { mechanism = jwt, ‸ }"), "verify_claims", "query"),
        (with_config("authentication = [{ mechanism = scram, backend = ‸ }]"), "built_in_database", "mysql"),
        (with_config("‸").replace("5.8.9", "5.0.26"), "bridges", "durable_sessions"),
        (with_config("‸").replace("5.8.9", "6.2.2"), "durable_sessions", "no such key"),
        (
            format!("{HEAD}  config: {{data: \"log.console.level = info\\nmqtt.‸\"}}\n"),
            "max_inflight",
            "level",
        ),
        (format!("{HEAD}  config:\n    data: 'mqtt.‸\n  revisionHistoryLimit: 1\n"), "max_inflight", "mqtt"),
        (
            with_config("mqtt.‸").replace("spec:\n", "spec:\n  half\n") + "  later: [\n",
            "max_inflight",
            "mqtt",
        ),
        (with_roots("mqtt:\n  max_‸"), "max_inflight", "mqtt"),
        (
            with_roots("mqtt:\n  strict_mode: true\n  max_‸\n  max_qos_allowed: 1"),
            "max_inflight",
            "strict_mode",
        ),
        (with_roots("log: {console: {level: ‸}}"), "warning", "level"),
        (with_roots("authentication:\n  - mech‸"), "mechanism", "mqtt"),
        (with_roots("authentication:\n  - backend: mysql\n    ‸"), "query", "url"),
        (with_env("- name: EMQX_‸"), "EMQX_MQTT__", "EMQX_MQTT__MAX_INFLIGHT"),
        (with_env("- name: EMQX_MQTT__MAX‸\n  value: '1'"), "EMQX_MQTT__MAX_INFLIGHT", "EMQX_MQTT__"),
        (
            with_env(
                "- {name: EMQX_AUTHENTICATION__1__BACKEND, value: http}\n- name: EMQX_AUTHENTICATION__1__‸",
            ),
            "EMQX_AUTHENTICATION__1__URL",
            "EMQX_AUTHENTICATION__1__QUERY",
        ),
        (with_env("- name: EMQX_LOG__CONSOLE__LEVEL\n  value: ‸"), "warning", "level"),
        (pod.into(), "EMQX_LOG__CONSOLE__", "EMQX_MQTT__"),
        (format!("{map}A: b\n  EMQX_LOG__‸\n"), "EMQX_LOG__CONSOLE__", "EMQX_MQTT__"),
        (format!("{map}emqx.conf: |\n    mqtt.‸\n"), "max_inflight", "mqtt"),
    ] {
        let labels: Vec<Value> =
            items(&mut client, "a.yaml", &text).iter().map(|it| it["label"].clone()).collect();
        assert!(
            labels.contains(&offered.into()) && !labels.contains(&withheld.into()),
            "{text}\n{}",
            Value::from(labels)
        );
    }
    assert!(items(&mut client, "emqx.conf", "mqtt { ‸").iter().any(|item| item["label"] == "max_inflight"));

    let elsewhere = [
        with_config("# mqtt.‸"),
        with_env("- name: TZ‸"),
        format!("{HEAD}  ima‸\n"),
        pod.replace("emqx:", "nginx:"),
        format!("{map}a‸"),
    ];
    for text in elsewhere {
        assert_eq!(items(&mut client, "a.yaml", &text).len(), 0, "{text}");
    }
}

#[test]
fn an_item_replaces_its_word_in_the_form_that_the_place_needs() {
    let mut client = Client::in_folder(&[]);
    for (text, label, result) in [
        (with_config("node.cookie = \"😀\", mqtt.max_‸infl = 1"), "max_inflight", " mqtt.max_inflight = 1\n"),
        (
            with_config("listeners.ssl.default.ssl_options.verify = verify_‸"),
            "verify_peer",
            "= verify_peer\n",
        ),
        (format!("{HEAD}  config: {{data: \"a = 1\\nmq‸\"}}\n"), "mqtt", "1\\nmqtt\""),
        (with_roots("mqtt:\n  max_‸"), "max_inflight", "  max_inflight: \n"),
        (with_env("- name: EMQX_MQTT__STRICT_MODE\n  value: t‸"), "true", "value: \"true\"\n"),
        (with_env("- name: EMQX_MQTT__STRICT_MODE\n  value: '‸'"), "true", "value: 'true'\n"),
    ] {
        let item =
            items(&mut client, "a.yaml", &text).into_iter().find(|item| item["label"] == label).expect(&text);
        let after = edited(&text, &item["textEdit"]);
        assert!(after.contains(result), "{after}");
    }
}

#[test]
fn hover_gives_the_facts_of_a_key_wherever_it_is_written() {
    let mut client = Client::in_folder(&[]);
    let mut hover = |text: String| {
        client.ask_at_cursor("hover", "a.yaml", &text)["contents"]["value"].as_str().map(String::from)
    };
    for text in [
        with_config("mqtt { max_in‸flight = 1 }"),
        with_config("mqtt.max_inflight = 6‸4"),
        with_roots("mqtt: {‸max_inflight: 1}"),
        with_env("- name: EMQX_MQ‸TT__MAX_INFLIGHT"),
    ] {
        let said = hover(text.clone()).expect(&text);
        let facts = [
            "mqtt.max_inflight\n",
            "Type: an integer",
            "Default: 32\n",
            "Variable: EMQX_MQTT__MAX_INFLIGHT\n",
            "Releases: ",
        ];
        assert!(facts.iter().all(|fact| said.contains(fact)), "{said}");
    }
    let of_server =
        |backend| with_config(&format!("authentication = [{{backend = {backend}, ser‸ver = a}}]"));
    assert!(hover(of_server("redis, redis_type = single")).unwrap().contains("it is required"));
    assert_eq!(hover(of_server("http")), None);
    assert_eq!(hover(with_config("mqtt.col‸our = 1")), None);
}
