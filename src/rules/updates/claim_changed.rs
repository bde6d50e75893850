use crate::deployment::Cluster;
use crate::operator::{changes, releases};
use crate::report::{Finding, say};
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// The data claim is changed, which a StatefulSet does not allow.
    ///
    /// The operator's update is refused, and every later pass ends there. Operators 2.2 and 2.3 make a new StatefulSet
    /// with new claims when the pod template changes too, so there the two can go together. Writing out
    /// a default, or a field that the operator replaces, does not change the pod template. Removing the claim moves the
    /// data to an `emptyDir`; that is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     metadata:
    ///       annotations: {example.com/storage: 20Gi}
    ///     spec:
    ///       volumeClaimTemplates: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/210>
    Rule::new("claim-changed", Check::Change(check))
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let claim = new.emqx.template(Role::Core).claim();
    let (was_persistent, is_persistent) = (old.cores().is_persistent, new.cores().is_persistent);
    let makes_new_set = new.operator.is(releases::BLUE_GREEN);
    if was_persistent && !is_persistent && makes_new_set {
        let message =
            "the new cores keep their data on an `emptyDir`, and lose it when they restart together";
        return findings.push(Finding::warning(
            claim.field(),
            message,
            "keep the claim, unless the data can be lost",
        ));
    }
    if changes::may_have_same_claim(&old.emqx, &new.emqx, new.operator)
        || makes_new_set && new.replaces_cores_of(old)
    {
        return;
    }
    let help = if makes_new_set {
        "resize the claims themselves, or change the pod template in the same update to get new ones"
    } else {
        "resize the claims themselves, and leave this as it was"
    };
    let message = say!(
        "a StatefulSet's claims cannot change, so every pass of {} would end in a refusal",
        new.operator
    );
    findings.push(Finding::error(claim.field(), message, help));
}
