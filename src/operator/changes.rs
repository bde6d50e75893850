//! What the operator does about the difference between two revisions of a resource.

use super::{Operator, releases};
use crate::broker::Broker;
use crate::broker::releases::REFUSES_READ_ONLY_ROOTS;
use crate::kubernetes::{same_meaning, same_meaning_but};
use crate::report::Certainty;
use crate::resource::{Emqx, Role};

/// Whether the fields that go into the cores' pod template say the same in both.
pub(crate) fn have_same_core_fields(old: &Emqx, new: &Emqx, operator: Operator) -> bool {
    const IN_THE_POD: [&str; 4] = ["image", "imagePullPolicy", "imagePullSecrets", "serviceAccountName"];
    const NOT_IN_THE_POD: [&str; 5] =
        ["replicas", "minAvailable", "maxUnavailable", "volumeClaimTemplates", "persistentVolumeClaimSpec"];
    let (before, after) = (old.template(Role::Core), new.template(Role::Core));
    let not_on_pods: &[&str] =
        if operator.is(releases::KEEPS_ANNOTATIONS_OFF_PODS) { &["name", "annotations"] } else { &["name"] };
    IN_THE_POD.iter().all(|key| same_meaning(&old.spec_part.json[key], &new.spec_part.json[key]))
        && old.cluster_domain().value == new.cluster_domain().value
        && same_meaning_but(&before.part.json["metadata"], &after.part.json["metadata"], not_on_pods)
        && same_meaning_but(before.spec_part.json, after.spec_part.json, &NOT_IN_THE_POD)
}

/// Whether the StatefulSet would get the claim that it has.
pub(crate) fn may_have_same_claim(old: &Emqx, new: &Emqx, operator: Operator) -> bool {
    let default_size = operator.is(releases::FROM_3).then_some("500Mi");
    old.template(Role::Core).claim().may_be_the_same_as(&new.template(Role::Core).claim(), default_size)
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
