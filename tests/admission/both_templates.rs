//! One fault in both pod templates is one finding, and all else stays apart.

use serde_json::{Value, json};

use crate::requests::{create, emqx, update, with};

fn with_mounts(of_cores: &[&str], of_replicants: &[&str]) -> Value {
    let template = |names: &[&str]| {
        let mounts: Value =
            names.iter().map(|name| json!({"name": name, "mountPath": format!("/{name}")})).collect();
        json!({"spec": {"replicas": 2, "maxUnavailable": 1, "extraVolumeMounts": mounts}})
    };
    let image = "emqx/emqx-enterprise:5.8.9";
    with(
        emqx(""),
        json!({"spec": {"image": image, "coreTemplate": template(of_cores), "replicantTemplate": template(of_replicants)}}),
    )
}

#[test]
fn the_same_fault_names_both_fields_and_no_role() {
    let denial = create(with_mounts(&["a", "b"], &["b"]), json!({})).denial().unwrap();
    let starts = [
        "spec.coreTemplate.spec.extraVolumeMounts[0]: the core pods have no volume named `a`",
        "spec.coreTemplate.spec.extraVolumeMounts[1]: \
         here and at spec.replicantTemplate.spec.extraVolumeMounts[0]: the pods have no volume named `b`",
    ];
    assert_eq!(denial.lines().count(), 2, "{denial}");
    assert!(denial.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{denial}");
}

#[test]
fn different_faults_stay_apart() {
    let findings = create(with_mounts(&["a"], &["b"]), json!({})).findings;
    assert_eq!(
        findings.iter().filter(|finding| finding.message.starts_with("the ")).count(),
        2,
        "{findings:?}"
    );
}

#[test]
fn an_old_fault_of_the_cores_is_new_in_the_replicants() {
    let denial = update(with_mounts(&["a"], &[]), with_mounts(&["a"], &["a"]), json!({})).denial().unwrap();
    assert!(denial.starts_with("spec.replicantTemplate") && denial.lines().count() == 1, "{denial}");
}

#[test]
fn a_fault_of_the_shared_config_is_reported_once() {
    let object = with(with_mounts(&[], &[]), json!({"spec": {"config": {"data": "mqtt.max_qos = 1"}}}));
    assert_eq!(create(object, json!({})).findings.len(), 1);
}

#[test]
fn a_fault_of_the_shared_config_is_as_grave_as_it_is_for_either_role() {
    for role in ["coreTemplate", "replicantTemplate"] {
        let excused = json!({"spec": {"envFrom": [{"secretRef": {"name": "more"}}]}});
        let changes = json!({"spec": {"config": {"data": "authentication = [{mechanism = password_based}]"}, role: excused}});
        let verdict = create(with(with_mounts(&[], &[]), changes), json!({}));
        assert_eq!((verdict.allowed, verdict.findings.len()), (false, 1), "{role}: {verdict:?}");
    }
}

#[test]
fn a_set_of_no_replicants_is_judged_only_as_the_api_server_judges_it() {
    let env = json!([{"name": "EMQX_MQTT__MAX_INFLIGHT", "value": "many"}]);
    let idle = json!({"spec": {"replicantTemplate": {"spec": {"replicas": 0, "env": env, "readinessProbe": {"tcpSocket": {"port": 1}}}}}});
    let verdict = create(with(with_mounts(&[], &["a"]), idle), json!({}));
    assert_eq!(verdict.findings.iter().map(|finding| finding.rule).collect::<Vec<_>>(), ["mount-invalid"]);
}
