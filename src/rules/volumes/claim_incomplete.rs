use serde_json::json;

use crate::operator::{Cluster, releases};
use crate::report::{Edit, Finding, Fix, say};
use crate::rules::{Check, Rule};

rule! {
    /// The data claim has no access mode or no size.
    ///
    /// The operator passes the claim on as it is, the API server refuses it, and no pod is made. A claim with
    /// nothing in it is no claim: the data is then on an `emptyDir`.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates:
    ///         resources: {requests: {storage: 5Gi}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       volumeClaimTemplates:
    ///         accessModes: [ReadWriteOnce]
    ///         resources: {requests: {storage: 5Gi}}
    /// ```
    ///
    /// ## Fix
    /// A default: `accessModes` becomes `[ReadWriteOnce]`. No size is invented.
    Rule::new("claim-incomplete", Check::Cluster(check)).on(releases::BEFORE_3)
}

const ACCESS_MODES: [&str; 4] = ["ReadWriteOnce", "ReadWriteOncePod", "ReadWriteMany", "ReadOnlyMany"];

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let claim = cluster.cores().template.claim();
    if !cluster.cores().template.has_claim() || !claim.json.is_object() {
        return;
    }
    let message =
        |fault: &'static str| say!("the claim {}, so the API server refuses it and no pod is made", fault);
    let (modes, size) = (claim.get("accessModes"), claim.at("resources.requests.storage"));
    if modes.is_empty() && !cluster.operator.is(releases::DEFAULTS_ACCESS_MODES) {
        let fix = Fix::at_admission(
            "set ReadWriteOnce",
            vec![Edit::Set(modes.field.clone(), json!([ACCESS_MODES[0]]))],
        );
        findings.push(
            Finding::error(&modes.field, message("has no access mode"), "add `accessModes: [ReadWriteOnce]`")
                .with_fix(fix),
        );
    }
    for mode in
        modes.items().iter().filter(|mode| mode.text().is_some_and(|mode| !ACCESS_MODES.contains(&mode)))
    {
        findings.push(Finding::error(
            &mode.field,
            message("has an unknown access mode"),
            "write `ReadWriteOnce`",
        ));
    }
    if size.is_empty() {
        findings.push(Finding::error(
            &size.field,
            message("has no size"),
            "add `resources: {requests: {storage: 5Gi}}`, or the size you need",
        ));
    }
}
