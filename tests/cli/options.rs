//! Settings, stored resources and upgrades.

use crate::{Folder, HEAD, emqx, piped};

const CRASHING: &str = "  replicantTemplate: {}\n";

#[test]
fn old_resources_are_paired_by_namespace_and_name() {
    let broken = emqx(CRASHING);
    let new = [
        broken.clone(),
        broken.replace(", namespace: mqtt", ""),
        broken.replace("namespace: mqtt", "namespace: other"),
        broken.replace("name: broker", "name: other"),
    ];
    let folder = Folder::with(&[("new.yaml", &new.join("---\n")), ("old/any-name.yaml", &broken)]);
    assert_eq!(
        folder.run("check new.yaml --old old --format json").resources(&["allowed"]),
        ["true", "true", "false", "false"]
    );
    assert!(folder.run("check new.yaml --old old").stdout.contains("(2 paired with --old)"));
}

#[test]
fn old_resources_that_are_unreadable_or_ambiguous_stop_the_check() {
    let folder = Folder::with(&[
        ("a.yaml", HEAD),
        ("twice/a.yaml", HEAD),
        ("twice/b.yaml", &emqx(CRASHING)),
        ("broken.yaml", "a: ["),
    ]);
    for (old, cause) in [
        ("twice", "two different versions of EMQX mqtt/broker"),
        ("broken.yaml", "invalid YAML"),
        ("gone", "cannot read"),
    ] {
        let run = folder.run(&format!("check a.yaml --old {old}"));
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn the_shipped_policies_serve_as_settings() {
    let policy = |path: &str| {
        std::fs::read_to_string(format!("{}/policies/{path}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let needs_newer_operator = emqx("  coreTemplate: {spec: {tolerations: []}}\n");
    let is_unknown = |run: &crate::Run| run.findings(&["rule"]).contains(&"unknown-field".into());
    for (paths, code) in [
        (&["server/settings"][..], 1),
        (&["kubewarden/validating"], 1),
        (&["kubewarden/mutating", "kubewarden/audit-access", "kubewarden/validating"], 1),
        (&["kubewarden/warn-only"], 0),
        (&["gatekeeper/constraints/warn"], 0),
        (&["gatekeeper/constraints/warn", "gatekeeper/constraints/deny"], 1),
    ] {
        let settings = paths
            .iter()
            .map(|path| policy(path))
            .collect::<Vec<_>>()
            .join("---\n")
            .replace("2.2.29", "2.2.2");
        let folder = Folder::with(&[("a.yaml", &needs_newer_operator), ("settings.yaml", &settings)]);
        let run = folder.run("check a.yaml --settings settings.yaml --format json");
        assert_eq!((run.code, is_unknown(&run)), (code, true), "{paths:?}");
        assert!(!is_unknown(
            &folder.run("check a.yaml --settings settings.yaml --format json --operator-version 2.2.29")
        ));
    }
}

#[test]
fn defaults_are_reported_under_mutate() {
    let folder = Folder::with(&[("a.yaml", &emqx("  coreTemplate: {}\n")), ("s.yaml", "mutate: true")]);
    let run = folder.run("check a.yaml --settings s.yaml");
    assert!(run.code == 0 && run.stdout.contains("default[template-without-spec]: a.yaml"), "{}", run.stdout);
}

#[test]
fn wrong_usage_exits_with_2_and_names_the_cause() {
    let folder = Folder::with(&[
        ("a.yaml", HEAD),
        ("typo.yaml", "enforse: hunter2"),
        ("two.yaml", "operatorVersion: 2.2.1\n---\noperatorVersion: 2.2.2"),
    ]);
    for (arguments, cause) in [
        ("check", "<PATH>"),
        ("check a.yaml --operator-version 2.2", "a whole version"),
        ("check a.yaml --settings typo.yaml", "`enforce`"),
        ("check a.yaml --settings two.yaml", "differ"),
        ("check a.yaml --settings a.yaml", "no document holds settings"),
        ("check - --old -", "only once"),
        ("check a.yaml --old a.yaml --upgrade-operator 2.3.0", "cannot be used with"),
        ("explain unknown-feild", "did you mean `unknown-field`?"),
    ] {
        let run = folder.run(arguments);
        assert!(
            run.code == 2 && run.stderr.contains(cause) && !run.stderr.contains("hunter2"),
            "{arguments}: {}",
            run.stderr
        );
    }
}

#[test]
fn warnings_fail_only_when_asked_to() {
    let warned = emqx("  image: emqx/emqx:5.8.9\n");
    assert_eq!((piped("check -", &warned).code, piped("check - --deny-warnings", &warned).code), (0, 1));
}

#[test]
fn an_operator_upgrade_reports_only_what_it_breaks() {
    let labelled = emqx("  imagePulPolicy: Always\n").replace("namespace: mqtt", "labels: {team: iot}");
    let old_api = labelled.replace("v2beta1", "v2alpha1").replace("5.8.9", "5.0.26");
    let upgraded = |text: &str, flags: &str| {
        piped(&format!("check - --format json {flags}"), text).findings(&["field", "severity"])
    };
    assert_eq!(upgraded(&labelled, "--operator-version 2.2.28 --upgrade-operator 2.2.29"), [""; 0]);
    assert_eq!(upgraded(&labelled, "--upgrade-operator 3.0.0"), ["apiVersion error"]);
    let stuck = upgraded(&old_api, "--upgrade-operator 2.2.0");
    assert!(
        stuck.iter().any(|finding| finding.contains("labels") && finding.ends_with("error")),
        "{stuck:?}"
    );
    assert!(!stuck.iter().any(|finding| finding.contains("imagePulPolicy")), "{stuck:?}");
}

#[test]
fn a_broker_upgrade_reports_only_what_it_breaks() {
    let upgraded = |text: &str, flags: &str| piped(&format!("check - --format json {flags}"), text);
    let two_cores = emqx("  config: {data: mqtt.max_inflite = 1}\n");
    assert_eq!(
        upgraded(&two_cores.replace("5.8.9", "5.8.6"), "--upgrade-broker 5.8.9").findings(&["rule"]),
        [""; 0]
    );
    let unlicensed = upgraded(&two_cores, "--upgrade-broker 5.10.0");
    assert!(
        unlicensed.code == 1 && unlicensed.stdout.contains("licen") && !unlicensed.stdout.contains("inflite"),
        "{}",
        unlicensed.stdout
    );
    let custom = two_cores.replace("emqx/emqx:5.8.9", "example.com/broker:7");
    assert!(upgraded(&custom, "--broker-version 5.8.9 --upgrade-broker 5.10.0").stdout.contains("licen"));
}
