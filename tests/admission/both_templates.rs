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
