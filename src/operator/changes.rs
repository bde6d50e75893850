//! What the operator does about the difference between two revisions of a resource.

use serde_json::Value;

use super::{DASHBOARD, Operator, label_value, releases};
use crate::broker::releases::REFUSES_READ_ONLY_ROOTS;
use crate::broker::{Broker, Config};
use crate::kubernetes::{leaves_pod_unchanged, same_meaning};
use crate::report::Certainty;
use crate::resource::{Emqx, Role};

/// What the CRDs of v2beta1 and v2 give a template that leaves one of these fields out.
const TEMPLATE_DEFAULTS: &str = r#"{
"livenessProbe":{"httpGet":{"path":"/status","port":"dashboard"},"initialDelaySeconds":60,"periodSeconds":30,"failureThreshold":3},
"readinessProbe":{"httpGet":{"path":"/status","port":"dashboard"},"initialDelaySeconds":10,"periodSeconds":5,"failureThreshold":12},
"podSecurityContext":{"runAsUser":1000,"runAsGroup":1000,"fsGroup":1000,"fsGroupChangePolicy":"Always","supplementalGroups":[1000]},
"containerSecurityContext":{"runAsUser":1000,"runAsGroup":1000,"runAsNonRoot":true}}"#;

/// Whether the fields that go into the cores' pod template leave it as it is.
pub(crate) fn have_same_core_fields(old: &Emqx, new: &Emqx, operator: Operator) -> bool {
    old.cluster_domain().value == new.cluster_domain().value
        && leaves_pod_unchanged(&core_fields(old, operator), &core_fields(new, operator))
}

/// Those fields, without what the operator drops or would have put there itself.
fn core_fields(emqx: &Emqx, operator: Operator) -> Value {
    const IN_THE_POD: [&str; 4] = ["image", "imagePullPolicy", "imagePullSecrets", "serviceAccountName"];
    const NOT_IN_THE_POD: [&str; 5] =
        ["replicas", "minAvailable", "maxUnavailable", "volumeClaimTemplates", "persistentVolumeClaimSpec"];
    let template = emqx.template(Role::Core);
    let (spec, metadata) = (template.spec_part.json, &template.part.json["metadata"]);
    let mut fields: Value = serde_json::from_slice(TEMPLATE_DEFAULTS.as_bytes()).unwrap_or_default();
    for (key, value) in spec.as_object().into_iter().flatten() {
        if !value.is_null() && !NOT_IN_THE_POD.contains(&key.as_str()) {
            fields[key] = value.clone();
        }
    }
    IN_THE_POD.into_iter().for_each(|key| fields[key] = emqx.spec_part.json[key].clone());
    if !operator.is(releases::KEEPS_ANNOTATIONS_OFF_PODS) {
        fields["annotations"] = metadata["annotations"].clone();
    }
    fields["labels"] = metadata["labels"].clone();
    if let Some(labels) = fields["labels"].as_object_mut() {
        let may_differ = operator.is(releases::TEMPLATE_LABELS_WIN);
        labels.retain(|label, value| {
            label_value(emqx, Role::Core, label).is_none_or(|own| may_differ && own != value.as_str())
        });
    }
    let in_old_spelling = fields["toleRations"].take();
    if !operator.is(releases::LOSES_OLD_TOLERATIONS) {
        let lists = [&in_old_spelling, &spec["tolerations"]].into_iter().filter_map(Value::as_array);
        fields["tolerations"] = lists.flatten().cloned().collect();
    }
    if operator.is(releases::REPLACES_PRE_STOP_OF_CORES) {
        fields["lifecycle"] = spec["lifecycle"]["postStart"].clone();
    }
    // The caller compares names and numbers, after the operator has added these.
    if let Some(ports) = fields["ports"].as_array_mut() {
        ports.retain(|port| port["name"] != DASHBOARD || !same_meaning(&port["hostPort"], &Value::Null));
    }
    fields
}

/// Whether the StatefulSet would get the claim that it has.
pub(crate) fn may_have_same_claim(old: &Emqx, new: &Emqx, operator: Operator) -> bool {
    let default_size = operator.is(releases::FROM_3).then_some("500Mi");
    old.template(Role::Core).claim().may_be_the_same_as(&new.template(Role::Core).claim(), default_size)
}

/// Whether the operator takes the next config for that of a new cluster.
pub(crate) fn forgets(stored: &Config, operator: Operator) -> bool {
    operator.is(releases::FORGETS_EMPTY_CONFIG) && stored.text() == Some("")
}

/// The roots of the config that a live update leaves out.
pub(crate) fn read_only_roots(operator: Operator, broker: &Broker) -> &'static [&'static str] {
    if operator.is(releases::SERIES_2_3) {
        &["node", "cluster", "rpc", "durable_sessions", "durable_storage"]
    } else if operator.is(releases::CUTS_DASHBOARD_FROM_UPDATES)
        || broker.is_in(REFUSES_READ_ONLY_ROOTS) == Certainty::Always
    {
        &["node", "cluster", "rpc", "dashboard"]
    } else {
        &["node", "cluster", "rpc"]
    }
}
