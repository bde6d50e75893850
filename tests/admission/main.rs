//! What holds for every rule: the ratchet, levels, exemptions, settings and the wording of an answer.

use emqx_policy::Settings;
use serde_json::{Value, json};

mod both_templates;
mod ratchet;
mod requests;

use requests::{MISSPELT, answer, create, emqx, update, with};

#[test]
fn a_plain_manifest_gets_at_most_one_warning() {
    let plain = [
        ("v2alpha1", "emqx/emqx:5.0.26"),
        ("v2beta1", "emqx/emqx:5.8.9"),
        ("v2beta1", "emqx/emqx-enterprise:5.8.6"),
        ("v3beta1", "emqx/emqx:6.2.2"),
    ];
    for (api, image) in plain {
        let object = json!({"apiVersion": format!("apps.emqx.io/{api}"), "kind": "EMQX", "metadata": {"name": "a"}, "spec": {"image": image}});
        let verdict = create(object, json!({}));
        assert!(verdict.allowed && verdict.findings.len() <= 1, "{verdict:?}");
    }
    assert_eq!(create(emqx(""), json!({})).findings, []);
}

#[test]
fn deletions_subresources_and_other_kinds_are_admitted_untouched() {
    let broken = emqx("mqtt {");
    let deleted = with(broken.clone(), json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
    let requests = [
        json!({"operation": "DELETE", "oldObject": broken}),
        json!({"operation": "UPDATE", "object": deleted, "oldObject": emqx("")}),
        json!({"operation": "UPDATE", "subResource": "status", "object": broken, "oldObject": emqx("")}),
        json!({"operation": "CREATE", "object": with(broken.clone(), json!({"kind": "EmqxBroker"}))}),
        json!({"operation": "CREATE", "object": with(broken.clone(), json!({"apiVersion": "apps.emqx.io/v4"}))}),
        json!({"operation": "CREATE", "kind": {"group": "", "kind": "Pod"}}),
    ];
    for request in requests {
        let verdict = answer(request.clone(), json!({"mutate": true}));
        assert!(
            verdict.allowed && verdict.findings.is_empty() && verdict.mutated_object.is_none(),
            "{request}"
        );
    }
}

#[test]
fn an_audit_without_an_operation_is_judged() {
    assert!(!answer(json!({"operation": "", "object": emqx(MISSPELT)}), json!({})).allowed);
}

#[test]
fn levels_raise_lower_and_silence_a_rule() {
    let at = |level: Value, config: &str, rule: &str| create(emqx(config), json!({"rules": {rule: level}}));
    assert!(at(json!("warning"), MISSPELT, "unknown-config-key").allowed);
    assert_eq!(at(json!("off"), MISSPELT, "unknown-config-key").findings, []);
    assert_eq!(at(json!(false), MISSPELT, "unknown-config-key").findings, []);
    assert!(
        !at(json!("error"), "cluster.discovery_strategy = manual", "config-overridden-by-operator").allowed
    );
}

#[test]
fn without_enforce_a_denial_becomes_warnings() {
    let verdict = create(emqx(MISSPELT), json!({"enforce": false}));
    assert_eq!((verdict.allowed, verdict.denial()), (true, None));
    assert!(verdict.warnings()[0].contains("would be denied"));
}

#[test]
fn an_exemption_needs_the_setting_and_a_reason() {
    let exempted = |reason: &str| {
        with(
            emqx(MISSPELT),
            json!({"metadata": {"annotations": {"ignore.emqx-policy/unknown-config-key": reason}}}),
        )
    };
    let allowing = json!({"allowExemptions": true});
    assert!(!create(exempted("a plugin's key"), json!({})).allowed);
    assert!(!create(exempted(" "), allowing.clone()).allowed);
    assert_eq!(create(exempted("a plugin's key"), allowing.clone()).findings, []);
    assert!(
        update(exempted("a plugin's key"), emqx(MISSPELT), allowing).allowed,
        "taking it off traps nothing"
    );
}

#[test]
fn defaults_keep_unknown_fields_and_never_replace_an_ill_typed_one() {
    let object =
        with(emqx(""), json!({"future": 1.5, "spec": {"coreTemplate": {"spec": null, "more": [1]}}}));
    let stored = create(object.clone(), json!({"mutate": true})).mutated_object;
    assert_eq!(stored, Some(with(object, json!({"spec": {"coreTemplate": {"spec": {"replicas": 2}}}}))));

    let verdict =
        create(with(emqx(""), json!({"spec": {"coreTemplate": {"spec": "two"}}})), json!({"mutate": true}));
    assert_eq!((verdict.allowed, verdict.mutated_object), (false, None));
}

#[test]
fn a_malformed_request_is_denied_by_the_name_of_the_field() {
    let requests = [
        (json!("Heron42x"), "`request`"),
        (json!({"operation": ["Heron42x"]}), "`request.operation`"),
        (json!({"operation": "CREATE", "object": "Heron42x"}), "`request.object`"),
        (json!({"operation": "UPDATE", "object": emqx("Heron42x")}), "`request.oldObject`"),
        (json!({"operation": "CREATE", "object": {"kind": "EMQX"}}), "`request.object.apiVersion`"),
        (
            json!({"operation": "CREATE", "object": {"apiVersion": "v1", "kind": ["Heron42x"]}}),
            "`request.object.kind`",
        ),
    ];
    for (request, field) in requests {
        let denial = answer(request, json!({})).denial().unwrap();
        assert!(denial.contains(field) && !denial.contains("Heron42x"), "{denial}");
    }
}

#[test]
fn broken_settings_are_refused_with_the_nearest_name() {
    let refusals = [
        (json!({"operatorVerison": "2.2.29"}), "the nearest valid one is `operatorVersion`"),
        (json!({"rules": {"zero-replicant": "off"}}), "the nearest valid one is `zero-replicants`"),
        (json!({"rules": {"zero-replicants": "Heron42x"}}), "`rules.zero-replicants` must be"),
        (json!({"operatorVersion": 2.2}), "`operatorVersion` must be"),
        (json!({"mutate": "Heron42x"}), "`mutate` must be true or false"),
        (json!({"brokerEdition": "Heron42x"}), "`brokerEdition` must be"),
        (json!({"images": {"acme/broker:1": {}}}), "without a tag"),
        (json!({"images": {"acme/broker": {"version": "5.8"}}}), "the nearest valid one is `brokerVersion`"),
        (json!({"images": {"acme/broker": {"brokerEdition": "Heron42x"}}}), "`brokerEdition` must be"),
        (json!(["Heron42x"]), "must be an object"),
    ];
    for (settings, expected) in refusals {
        let refusal = Settings::from_json(&settings).unwrap_err().to_string();
        assert!(refusal.contains(expected) && !refusal.contains("Heron42x"), "{refusal}");
    }
}

#[test]
fn a_setting_that_cannot_serve_the_api_version_is_passed_over() {
    let object = with(emqx(""), json!({"apiVersion": "apps.emqx.io/v2"}));
    let denial = create(object, json!({"operatorVersion": "2.2.5"})).denial().unwrap();
    assert!(denial.contains("operator 2.3.0 (assumed)"), "{denial}");
}

#[test]
fn long_lists_are_cut_when_rendered_and_warnings_fit_on_a_line() {
    let config: String = (0..40).map(|n| format!("mqtt {{ \"{}\\n{n}\" = 1 }}\n", "é".repeat(100))).collect();
    let denied =
        create(emqx(&config), json!({"operatorVersion": "2.3.2", "rules": {"broker-unsupported": "off"}}));
    assert_eq!(denied.findings.len(), 40);
    assert!(denied.denial().unwrap().lines().last().unwrap().starts_with("and 25 more errors"));

    let warnings = create(emqx(&config), json!({"enforce": false})).warnings();
    assert!(warnings.iter().all(|line| line.chars().count() <= 256 && !line.contains(char::is_control)));
    assert!(warnings.iter().map(|line| line.chars().count()).sum::<usize>() <= 4096);
}

#[test]
fn references_to_earlier_variables_are_expanded() {
    let bound_to = |reference: &str| {
        let env = json!([{"name": "P", "value": "8883"}, {"name": "EMQX_LISTENERS__TCP__DEFAULT__BIND", "value": reference}]);
        let verdict =
            create(with(emqx(""), json!({"spec": {"coreTemplate": {"spec": {"env": env}}}})), json!({}));
        verdict.findings.iter().map(|finding| finding.rule).collect::<Vec<_>>()
    };
    assert_eq!(bound_to("0.0.0.0:$(P)"), ["colliding-ports"]);
    assert_eq!(bound_to("$$(P)"), ["invalid-config-value"]);
    assert_eq!(bound_to("$(UNSET)"), ["invalid-config-value"]);
    assert_eq!(bound_to("$(POD_NAME):1883"), [""; 0]);
}

#[test]
fn fifteen_lines_are_not_cut_and_defaults_count_among_them() {
    let stray = |count| emqx(&(0..count).map(|n| format!("stray{n} = 1\n")).collect::<String>());
    let last = |object, settings| create(object, settings).warnings().pop().unwrap();
    assert!(last(stray(15), json!({})).ends_with("[ignored-config-root]"));
    let defaulted = with(stray(17), json!({"spec": {"coreTemplate": {"spec": null}}}));
    let settings = json!({"mutate": true, "rules": {"disruption-budget-blocks-drains": "off"}});
    assert!(create(defaulted.clone(), settings.clone()).warnings()[0].contains("defaulted"));
    assert!(last(defaulted, settings).starts_with("and 3 more warnings"));
}

#[test]
fn a_long_warning_is_cut_before_the_name_of_its_rule() {
    let warnings =
        create(emqx(&format!("mqtt.{} = 1", "a".repeat(150))), json!({"enforce": false})).warnings();
    assert!(warnings[0].ends_with("... [unknown-config-key]") && warnings[0].len() == 256, "{warnings:?}");
}

#[test]
fn warnings_about_what_is_written_come_before_those_about_defaults() {
    let object = with(emqx(""), json!({"spec": {"coreTemplate": {"spec": {"maxUnavailable": null}}}}));
    let object = with(object, json!({"spec": {"image": "emqx/emqx:latest"}}));
    let verdict = create(object, json!({"licenseProvided": true, "rules": {"unpinned-image": "warning"}}));
    let rules: Vec<_> = verdict.findings.iter().map(|finding| finding.rule).collect();
    assert_eq!(rules, ["unpinned-image", "disruption-budget-blocks-drains"]);
}
