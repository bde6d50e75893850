//! Files as people have them.

use serde_json::{Value, json};

use crate::{Folder, HEAD, QUIET, emqx, piped};

const CHECK: &str = "check - --format json";
const FAULTY: &str =
    "  imagePulPolicy: Always\n  config:\n    data: |\n      # é\n      mqtt { max_inflight = 1, }\n";

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text = emqx(FAULTY);
    let clean = piped(CHECK, &text);
    assert_eq!(clean.findings(&["rule", "line", "column"]), ["unknown-field 6 3", "config-syntax 10 30"]);
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let variants: [Vec<u8>; 6] = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        text.chars().map(|latin_1| latin_1 as u8).collect(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(piped(CHECK, variant).stdout, clean.stdout, "variant {index}");
    }
}

#[test]
fn layout_changes_only_the_positions() {
    let text = emqx(FAULTY);
    let said = |text: &str| piped(CHECK, text).findings(&["rule", "severity", "field", "message", "help"]);
    let object: Value = serde_norway::from_str(&text).unwrap();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Service"}, object]});
    for variant in [
        format!("# Source: chart/templates/emqx.yaml\n---\n{text}...\n---\n"),
        format!("kind: ConfigMap\n--- # next\n{text}"),
        text.replace("\n  ", "\n     "),
        text.replace("kind: EMQX", "\"kind\": 'EMQX' # the broker"),
        text.replace("data: |", "data: &config !!str |"),
        object.to_string(),
        format!("{object:#}").replace("  ", "\t"),
        format!("{{\"kind\": \"Service\"}}\n{object:#}"),
        json!([object]).to_string(),
        serde_norway::to_string(&list).unwrap(),
    ] {
        assert_eq!(said(&variant), said(&text), "{variant}");
    }
}

#[test]
fn a_fault_in_an_anchor_is_shown_where_it_is_written() {
    let text = emqx(
        "  coreTemplate:\n    spec: &pods\n      replica: 3\n  replicantTemplate:\n    spec: {<<: *pods, replicas: 2}\n",
    ).replace("emqx:5.8.9", "emqx-enterprise:5.8.9");
    let run = piped(CHECK, text);
    assert_eq!(run.findings(&["field", "line"]), ["spec.coreTemplate.spec.replica 8"]);
    assert!(run.findings(&["message"])[0].starts_with("here and at spec.replicantTemplate.spec.replica: "));
}

#[test]
fn a_fault_in_config_roots_is_shown_at_its_key() {
    let text =
        emqx("  config:\n    roots:\n      mqtt:\n        retain_available: on\n        max_inflite: 1\n");
    let text = text.replace("v2beta1", "v3beta1").replace("5.8.9", "6.2.0");
    assert_eq!(piped(CHECK, text).findings(&["key", "line", "column"]), ["mqtt.max_inflite 10 9"]);
}

#[test]
fn one_fault_gets_one_finding() {
    for (rest_of_spec, finding) in [
        ("  replicantTemplate: {replicas: 2}\n", "unknown-field error"),
        ("  bootstrapAPIKeys: [{key: a, secert: abcdef}]\n", "unknown-field error"),
        (
            "  coreTemplate: {spec: {volumes: [{name: a, emptyDir: {}}], extraVolumeMounts: [{name: a, mountPath: /a}]}}\n",
            "unknown-field error",
        ),
        ("  coreTemplate: {sepc: {replicas: 2}}\n", "unknown-field error"),
        ("  coreTemplate: {spec: {replicas: '2'}}\n", "field-type error"),
        ("  listenersServiceTemplate: {spec: {ports: [{name: a, prot: 1883}]}}\n", "unknown-field error"),
        ("  coreTemplate: {spec: {env: [{name: A, value: yes}]}}\n", "field-type error"),
        ("  clusterDomain: a.example\n  clusterDomain: cluster.local\n", "conflicting-fields warning"),
    ] {
        assert_eq!(
            piped(CHECK, emqx(rest_of_spec)).findings(&["rule", "severity"]),
            [finding],
            "{rest_of_spec}"
        );
    }
}

#[test]
fn turning_a_file_rule_off_uncovers_what_the_cluster_would_say() {
    let folder = Folder::with(&[
        ("a.yaml", &emqx("  replicantTemplate: {replicas: 2}\n")),
        ("s", &format!("rules: {{unknown-field: off, {QUIET}}}")),
    ]);
    assert_eq!(
        folder.run("check a.yaml --settings s --format json").findings(&["rule"]),
        ["template-without-spec"]
    );
}

#[test]
fn folders_are_searched_in_order_and_each_file_is_read_once() {
    let files =
        ["b.yml", "a/z.YAML", "a/notes.txt", ".git/c.yaml", "node_modules/d.yaml"].map(|name| (name, HEAD));
    let run = Folder::with(&files).run("check . b.yml a/notes.txt --format json");
    assert_eq!(run.resources(&["file"]), ["a/z.YAML", "b.yml", "a/notes.txt"]);
}

#[test]
fn what_cannot_be_read_is_reported_and_the_rest_is_checked() {
    let folder = Folder::with(&[
        ("broken.yaml", &format!("password: \"hunter2\n---\n{HEAD}")),
        ("quoted.yaml", &HEAD.replace("emqx/emqx:5.8.9", "\"{{ .Values.image }}\"")),
        ("sops.yaml", &emqx("sops: {mac: x}\n")),
        ("template.yaml", "kind: Service\n{{- if .Values.hunter2 }}\n"),
    ]);
    let run = folder.run("check . missing.yaml --format json");
    assert_eq!((run.code, run.resources(&["file", "allowed"])), (2, vec!["broken.yaml true".into()]));
    let json = run.json();
    let problems: Vec<_> = json["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| crate::words(problem, &["file", "line", "message"]))
        .collect();
    let expected = [
        "broken.yaml 1 invalid YAML",
        "quoted.yaml 5 this is a template",
        "sops.yaml 6 this resource is encrypted",
        "template.yaml 2 this is a template",
        "missing.yaml null cannot read",
    ];
    assert_eq!(problems.len(), expected.len());
    problems
        .iter()
        .zip(expected)
        .for_each(|(problem, start)| assert!(problem.starts_with(start), "{problem}"));
    assert!(run.stderr.contains("template.yaml:2:1") && !(run.stdout + &run.stderr).contains("hunter2"));
    assert_eq!(folder.run("check template.yaml --skip-unrelated").code, 0);
}
