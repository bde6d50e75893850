//! What is underlined, and where.

use std::fs;

use serde_json::json;

use crate::client::Client;
use crate::{HEAD, with_config};

#[test]
fn columns_count_utf_16_units_in_every_style_of_scalar() {
    let mut client = Client::in_folder(&[]);
    for scalar in [
        "|\n      node.cookie = \"😀é\", mqtt { max_inflite = 1 }",
        ">-\n      node.cookie = \"😀é\",\n      mqtt { max_inflite = 1 }",
        "'node.cookie = \"😀''é\", mqtt { max_inflite = 1 }'",
        "\"node.cookie = \\\"😀\\u00e9\\\"\\n\\\n      mqtt { max_inflite = 1 }\"",
        "node.cookie = \"😀é\",\n      mqtt { max_inflite = 1 }",
    ] {
        for ending in ["\n", "\r\n"] {
            let text = format!("{HEAD}  config:\n    data: {scalar}\n").replace('\n', ending);
            client.write("emqx.yaml", &text);
            let marks = client.marks("emqx.yaml", &text);
            assert!(marks.contains(&"unknown-config-key max_inflite".into()), "{text}\n{marks:?}");
        }
    }
}

#[test]
fn diagnostics_follow_the_text_and_go_with_the_document() {
    let mut client = Client::in_folder(&[]);
    client.write("a b.yaml", &with_config("mqtt.max_inflite = 1"));
    let found = &client.diagnostics("a b.yaml")[0];
    assert!(
        found["severity"] == 1
            && found["message"].as_str().unwrap().ends_with("did you mean `mqtt.max_inflight`?")
    );
    client.write("a b.yaml", &with_config("mqtt.max_inflight = 1"));
    assert_eq!(client.diagnostics("a b.yaml").len(), 0);

    client.write("a b.yaml", &format!("{HEAD}  config: [\n"));
    assert_eq!(client.diagnostics("a b.yaml").len(), 1);
    client.tell("textDocument/didClose", json!({"textDocument": {"uri": client.uri("a b.yaml")}}));
    client.write("other.yaml", "");
    assert_eq!(client.diagnostics("a b.yaml").len(), 0);
}

#[test]
fn unrelated_files_get_nothing() {
    let mut client = Client::in_folder(&[]);
    for (name, text) in [
        ("a.yaml", "kind: Deployment\nspec: [\n"),
        ("b.yaml", "a: {{ .Values.b }}"),
        ("akka.hocon", "akka.loglevel = {"),
    ] {
        client.write(name, text);
        assert_eq!(client.diagnostics(name).len(), 0, "{text}");
    }
}

#[test]
fn the_folder_is_the_context_in_both_directions() {
    let resource =
        HEAD.replace("maxUnavailable: 1", "maxUnavailable: 1, envFrom: [{configMapRef: {name: tuning}}]");
    let tuning = |value| {
        format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: tuning}}\ndata:\n  EMQX_MQTT__MAX_INFLIGHT: {value}\n"
        )
    };
    let files = [("emqx.yaml", &*resource), ("tuning.yaml", &tuning("many"))];
    let faulty = ["invalid-config-value EMQX_MQTT__MAX_INFLIGHT: many"];

    let mut client = Client::in_folder(&files);
    client.write("tuning.yaml", &tuning("many"));
    assert_eq!(client.marks("tuning.yaml", &tuning("many")), faulty);
    client.write("tuning.yaml", &tuning("'64'"));
    assert_eq!(client.diagnostics("tuning.yaml").len(), 0);

    let mut client = Client::in_folder(&files);
    client.write("emqx.yaml", &resource);
    assert_eq!(client.marks("tuning.yaml", &tuning("many")), faulty);
    fs::remove_file(client.folder.path().join("tuning.yaml")).unwrap();
    client.tell("workspace/didChangeWatchedFiles", json!({"changes": []}));
    client.write("emqx.yaml", &resource);
    assert_eq!(client.diagnostics("tuning.yaml").len(), 0);
}

#[test]
fn the_folders_settings_count_and_bad_ones_are_told_of_once() {
    let faulty = with_config("mqtt.max_inflite = 1");
    let mut client = Client::in_folder(&[(".emqx-policy.yaml", "rules: {unknown-config-key: warning}")]);
    client.write("emqx.yaml", &faulty);
    assert_eq!(client.diagnostics("emqx.yaml")[0]["severity"], 2);

    let mut client = Client::in_folder(&[(".emqx-policy.yaml", "enforse: true")]);
    ["a.yaml", "b.yaml"].iter().for_each(|name| client.write(name, &faulty));
    assert!(client.messages.len() == 1 && client.messages[0].contains("enforse"), "{:?}", client.messages);
    assert_eq!(client.diagnostics("b.yaml")[0]["severity"], 1);
}

#[test]
fn a_bare_config_is_judged_for_the_release_in_the_settings() {
    let (mut client, text) =
        (Client::in_folder(&[("emqx-policy.yaml", "brokerVersion: 5.8.9")]), "mqtt { max_inflite = 1 }");
    let mut said = |name| {
        client.write(name, text);
        let all = client.diagnostics(name);
        all.iter()
            .map(|it| format!("{} {}", it["code"].as_str().unwrap(), it["severity"]))
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(Vec::from_iter(said("base.hocon")), ["unknown-config-key 1"]);
    assert_eq!(Vec::from_iter(said("emqx.conf")), ["missing-config-key 2", "unknown-config-key 1"]);
}
