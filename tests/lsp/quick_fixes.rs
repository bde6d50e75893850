//! Each quick fix makes the edit that its title promises.

use serde_json::Value;

use crate::client::{CURSOR, Client, edited};
use crate::{HEAD, with_config};

/// The text after the action whose title starts so.
fn after(client: &mut Client, name: &str, text: &str, title: &str) -> Option<String> {
    let actions = client.ask_at_cursor("codeAction", name, text);
    let is_it = |action: &&Value| action["title"].as_str().unwrap().starts_with(title);
    Some(edited(text, &actions.as_array()?.iter().find(is_it)?["edit"]["changes"][client.uri(name)][0]))
}

#[test]
fn a_near_name_replaces_only_what_is_misspelt() {
    let mut client = Client::in_folder(&[]);
    let variable = HEAD.replace("1}}", "1, env: [{name: ‸EMQX_MQTT__MAX_INFLITE, value: '1'}]}}");
    for (text, wrong, right) in [
        (with_config("‸mqtt.max_inflite = 1 # 😀"), "max_inflite", "max_inflight"),
        (with_config("mqtt { ‸max_inflite = 1 }"), "max_inflite", "max_inflight"),
        (with_config("‸listners.tcp.default.bind = 1883"), "listners", "listeners"),
        (with_config("authorization { ‸cache_max_size = 1 }"), "cache_max_size", "cache.max_size"),
        (with_config("‸log.console.level = warnin"), "warnin", "warning"),
        (format!("{HEAD}  ‸imagePulPolicy: Always\n"), "imagePulPolicy", "imagePullPolicy"),
        (variable, "INFLITE", "INFLIGHT"),
    ] {
        let mended = text.replace(CURSOR, "").replace(wrong, right);
        assert_eq!(after(&mut client, "a.yaml", &text, "Change to"), Some(mended), "{text}");
    }
    let misplaced = with_config("listeners.tcp.default {\n  ‸max_inflight = 1\n}");
    assert_eq!(after(&mut client, "a.yaml", &misplaced, "Change to"), None);
    assert_eq!(
        after(&mut client, "emqx.conf", "‸mqtt.max_inflite = 1", "Change to").unwrap(),
        "mqtt.max_inflight = 1"
    );
}

#[test]
fn a_rules_own_fix_is_made_alone() {
    let mut client = Client::in_folder(&[]);
    // Another rule's fix would put `maxUnavailable` back.
    let text = with_config("‸mqtt { max_inflight = 1, } # why")
        .replace("  coreTemplate: {spec: {maxUnavailable: 1}}\n", "");
    let two = format!("{text}---\n{}", text.replace(CURSOR, ""));
    assert_eq!(
        after(&mut client, "a.yaml", &two, "Fix it"),
        Some(two.replace(CURSOR, "").replacen("1, }", "1 }", 1))
    );
    assert_eq!(
        after(&mut client, "base.hocon", "‸mqtt { max_inflight = 1, }", "Fix it").unwrap(),
        "mqtt { max_inflight = 1 }"
    );
}

#[test]
fn the_annotation_silences_its_finding() {
    let mut client = Client::in_folder(&[(".emqx-policy.yaml", "allowExemptions: true")]);
    let annotated = after(&mut client, "a.yaml", &with_config("‸mqtt.max_inflite = 1"), "Ignore").unwrap();
    client.write("a.yaml", &annotated);
    assert!(
        annotated.contains("ignore.emqx-policy/unknown-config-key:")
            && client.diagnostics("a.yaml").is_empty(),
        "{annotated}"
    );
    assert_eq!(
        after(
            &mut client,
            "a.yaml",
            &format!("{HEAD}  ‸replicantTemplate: {{}}\n"),
            "Ignore `template-without-spec"
        ),
        None
    );
}
