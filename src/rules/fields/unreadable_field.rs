use crate::deployment::Cluster;
use crate::kubernetes::Reading;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// A field that the rules read has the wrong type.
    ///
    /// A mutating policy, or `kwctl run`, sees a resource before the API server has checked it against the CRD. The
    /// API server will refuse it; this says which field, and that the other rules could not look inside. It
    /// knows only the fields that rules read. In files [field-type](field-type.md) makes the same check of every field instead.
    ///
    /// ## Bad
    /// ```yaml
    /// # admission only
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: {mqtt: {max_inflight: 64}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # admission only
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: mqtt.max_inflight = 64
    /// ```
    Rule::new("unreadable-field", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    if cluster.emqx.reading() != Reading::Admission {
        return;
    }
    for (field, wanted) in cluster.emqx.mistyped_fields() {
        let message = say!("this must be {}, so the API server refuses the resource", wanted.name());
        findings.push(Finding::error(&field, message, say!("write {}", wanted.name())));
    }
}
