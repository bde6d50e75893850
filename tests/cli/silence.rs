//! Silence means checked: what is unknown hides nothing else, and what is passed over is said.

use crate::{Folder, HEAD, Run, emqx, piped};

const CHECK: &str = "check - --format json";

fn with_variable(name: &str, value: &str) -> String {
    emqx(&format!("  coreTemplate:\n    spec:\n      env: [{{name: {name}, value: '{value}'}}]\n"))
}

fn with_roots(roots: &str) -> String {
    HEAD.replace("v2beta1", "v3beta1").replace("5.8.9", "6.2.2") + &format!("  config:\n    roots: {roots}\n")
}

/// The rules that fired, and how many values were passed over.
fn said(run: &Run) -> (Vec<String>, u64) {
    (run.findings(&["rule"]), run.json()["resources"][0]["passedOver"].as_u64().unwrap_or(0))
}

#[test]
fn flux_variables_are_unknown_values() {
    let in_fields =
        HEAD.replace("5.8.9", "${TAG}") + "  coreTemplate:\n    spec:\n      replicas: ${CORES:=2}\n";
    assert_eq!(said(&piped(CHECK, in_fields)), (vec![], 2));
    let in_config = emqx("  config:\n    data: mqtt.max_inflight = ${INFLIGHT}\n");
    assert!(piped(CHECK, &in_config).findings(&["help"])[0].contains("--flux"));
    assert_eq!(said(&piped("check - --format json --flux", &in_config)), (vec![], 1));
}

#[test]
fn a_placeholder_of_the_broker_is_text_unless_flux_is_known_to_run() {
    let manifests = |name: &str| {
        let value = format!("\"${{{name}}}\"");
        [
            with_variable("EMQX_MQTT__MAX_INFLIGHT", &value),
            with_roots(&format!("{{mqtt: {{max_inflight: {value}}}}}")),
        ]
    };
    for manifest in manifests("username") {
        assert_eq!(said(&piped(CHECK, &manifest)), (vec!["invalid-config-value".into()], 0), "{manifest}");
        let under_flux = said(&piped("check - --format json --flux", &manifest));
        assert_eq!(under_flux, (vec!["placeholder-lost-to-flux".into()], 1), "{manifest}");
    }
    for manifest in [manifests("inflight"), manifests("USERNAME")].concat() {
        assert_eq!(said(&piped(CHECK, &manifest)), (vec![], 1), "{manifest}");
    }
}

#[test]
fn an_unknown_value_hides_nothing_beside_it() {
    let beside_a_fault = [
        (with_roots("{mqtt: {max_inflight: '${N}', max_qos: 1}}"), "unknown-config-key"),
        (
            emqx(
                "  coreTemplate:\n    spec:\n      env: [{name: A, value: '${A}'}, {name: EMQX_MQTT__MAX_INFLIGHT, value: x}]\n",
            ),
            "invalid-config-value",
        ),
        (
            emqx(
                "  coreTemplate:\n    spec:\n      extraVolumeMounts: [{name: absent, mountPath: /a, subPath: '${FILE}'}]\n",
            ),
            "mount-invalid",
        ),
        (
            emqx(
                "  listenersServiceTemplate:\n    spec:\n      ports: [{name: Mqtt, port: 1883, targetPort: '${PORT}'}]\n",
            ),
            "service-template-invalid",
        ),
    ];
    for (manifest, rule) in beside_a_fault {
        let (rules, passed_over) = said(&piped(CHECK, &manifest));
        assert!(rules.contains(&rule.into()) && passed_over == 1, "{manifest}{rules:?}");
    }
}

#[test]
fn every_format_says_how_many_values_were_passed_over() {
    let manifest = HEAD.replace("5.8.9", "${TAG}") + "  clusterDomain: ${DOMAIN}\n";
    for format in ["human", "sarif", "github"] {
        let run = piped(&format!("check - --format {format}"), &manifest);
        assert!(
            run.stdout.contains("EMQX mqtt/broker has 2 values with a `${...}` variable"),
            "{}",
            run.stdout
        );
        assert!(!piped(&format!("check - --format {format}"), HEAD).stdout.contains("variable"));
    }
    assert!(piped("check -", &manifest).stdout.ends_with("0 warnings; 2 values passed over.\n"));
}

#[test]
fn judging_nothing_is_said_aloud() {
    let of_another_group = "apiVersion: other.example/v1\nkind: Rebalance\n";
    for command in ["check -", "check - --format json", "fix -", "show -"] {
        let run = piped(command, of_another_group);
        assert!(run.code == 0 && run.stderr.contains("no EMQX"), "{command}: {}", run.stderr);
    }
    let unknown = HEAD.replace("v2beta1", "${API}");
    for input in [of_another_group, &unknown] {
        for format in ["sarif", "github"] {
            let run = piped(&format!("check - --format {format}"), input);
            assert!(run.code == 0 && run.stdout.contains("nothing was judged"), "{}", run.stdout);
        }
    }
    assert_eq!(piped(CHECK, &unknown).resources(&["notJudged"]), ["true"]);
    assert_eq!(piped("check -", HEAD.replace("EMQX", "Emqx")).stderr, "", "a refusal is a verdict");

    let run = piped("check -", format!("{unknown}---\n{HEAD}"));
    assert!(run.stdout.contains("1 resource not judged") && run.stderr.is_empty(), "{}", run.stdout);
}

#[test]
fn a_variable_for_a_whole_list_or_template_excuses_what_is_missing_and_nothing_else() {
    let on_5_10 = |spec: &str| emqx(&format!("  {spec}\n")).replace("5.8.9", "5.10.0");
    let lacking = [
        "coreTemplate: ${CORES}",
        "config: ${CONFIG}",
        "coreTemplate: {spec: {env: '${ENV}'}}",
        "coreTemplate: {spec: {env: ['${LICENCE}']}}",
        "coreTemplate: {spec: {replicas: 1, extraVolumes: '${VOLUMES}', extraVolumeMounts: [{name: a, mountPath: /a}]}}",
    ];
    for manifest in lacking.map(on_5_10) {
        assert_eq!(piped(CHECK, &manifest).findings(&["severity"]), ["warning"], "{manifest}");
        assert_eq!(piped("fix - --write", &manifest).stdout, manifest);
    }
    let wrong = [
        ("coreTemplate: ${CORES}\n  config: {data: mqtt.max_qos = 1}", "unknown-config-key"),
        ("coreTemplate: ${CORES}\n  replicantTemplate: {}", "template-without-spec"),
        ("listenersServiceTemplate: ${SERVICE}", "single-node-license"),
    ];
    for (spec, rule) in wrong {
        let findings = piped(CHECK, on_5_10(spec)).findings(&["severity", "rule"]);
        assert!(findings.contains(&format!("error {rule}")), "{spec}: {findings:?}");
    }
}

#[test]
fn fix_and_show_say_what_they_could_not_see() {
    let manifest = HEAD.replace("\n  image: emqx/emqx:5.8.9", " ${SPEC}");
    assert!(piped("fix -", &manifest).stderr.contains("was not judged"));
    assert!(piped("show -", &manifest).stdout.contains("a `${...}` variable"));
    assert_eq!(
        Folder::with(&[("none.yaml", "")])
            .run_on("check - --format json --settings none.yaml", manifest.as_bytes())
            .findings(&["rule"]),
        [""; 0]
    );
}

#[test]
fn under_flux_a_variable_may_stand_for_a_key_or_for_statements() {
    let lines = [
        "listeners.tcp.${NAME}.bind = 1884",
        "listeners.tcp { \"${NAME}-in\" { bind = ${PORT} } }",
        "${MORE}",
        "log.console { level = info }\n      ${MORE}",
    ];
    for operator in ["2.2.14", "2.2.29"] {
        for line in lines {
            let check = |more: &str| {
                let manifest = emqx(&format!("  config:\n    data: |\n      {line}\n      {more}\n"));
                said(&piped(&format!("{CHECK} --flux --operator-version {operator}"), manifest)).0
            };
            assert_eq!(
                [check(""), check("mqtt.max_qos = 1")],
                [vec![], vec!["unknown-config-key"]],
                "{line}"
            );
        }
    }
}
