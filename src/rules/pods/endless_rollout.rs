use serde_json::Value;

use crate::operator::{Cluster, releases};
use crate::report::{Edit, Finding, Fix, Severity, Shown, say};
use crate::resource::{Part, quantity};
use crate::rules::{Check, Rule};

rule! {
    /// The API server fills in a part of the pod template, and the operator answers with new pods for ever.
    ///
    /// The operator finds that the stored template differs from its own on every pass, and makes one more StatefulSet
    /// or ReplicaSet each time. The cluster is never Ready. Operator 2.3 has the same design, and gets a warning.
    ///
    /// | Written | The API server stores |
    /// | --- | --- |
    /// | a volume without a source, as a bare `emptyDir:` gives | `emptyDir: {}` |
    /// | a volume's `fieldRef` without `apiVersion` | `apiVersion: v1` |
    /// | a `serviceAccountToken` without `expirationSeconds` | `expirationSeconds: 3600` |
    /// | a request or limit that is finer than a thousandth, such as `0.3333Gi` | the next thousandth |
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - name: token
    ///           projected:
    ///             sources:
    ///               - serviceAccountToken: {path: token, audience: vault}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - name: token
    ///           projected:
    ///             sources:
    ///               - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
    /// ```
    ///
    /// ## Fix
    /// In files only: `apiVersion` and `expirationSeconds` are set as the API server would set them.
    Rule::new("endless-rollout", Check::Cluster(check)).on(releases::BLUE_GREEN)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for pods in cluster.pod_sets() {
        for volume in pods.template.list("extraVolumes") {
            let has_source = volume
                .json
                .as_object()
                .is_none_or(|it| it.iter().any(|(key, value)| key != "name" && !value.is_null()));
            if !has_source {
                findings.push(finding(
                    cluster,
                    &volume,
                    "this volume has no source",
                    "give it one, such as `emptyDir: {}`".into(),
                ));
            }
            check_source(cluster, &volume, findings);
            if volume.has("projected") {
                volume
                    .at("projected.sources")
                    .items()
                    .iter()
                    .for_each(|source| check_source(cluster, source, findings));
            }
        }
        let resources = pods.template.spec.get("resources");
        for (_, amount) in ["requests", "limits"].into_iter().flat_map(|key| resources.get(key).entries()) {
            if is_rounded(amount.json) {
                findings.push(finding(
                    cluster,
                    &amount,
                    "this is finer than a thousandth",
                    "write a whole number of `m` or `Mi`".into(),
                ));
            }
        }
    }
}

fn check_source(cluster: &Cluster, source: &Part, findings: &mut Vec<Finding>) {
    let mut expect = |holder: Part, key: &'static str, default: Value, written: &'static str| {
        let part = holder.get(key);
        if holder.json.is_object() && part.is_empty() {
            let found =
                finding(cluster, &part, "this is left to its default", say!("set `{}: {}`", key, written));
            let fix = Fix::for_files(say!("set {}", written), vec![Edit::Set(part.field, default)]);
            findings.push(found.with_fix(fix));
        }
    };
    if source.has("serviceAccountToken") {
        expect(source.get("serviceAccountToken"), "expirationSeconds", 3600.into(), "3600");
    }
    if source.has("downwardAPI") {
        for item in source.at("downwardAPI.items").items() {
            expect(item.get("fieldRef"), "apiVersion", "v1".into(), "\"v1\"");
        }
    }
}

fn is_rounded(amount: &Value) -> bool {
    // Beyond this a float no longer shows parts of a thousandth.
    const MOST_THOUSANDTHS: f64 = 4e13;
    let thousandths = quantity(amount).unwrap_or_default() * 1000.0;
    thousandths < MOST_THOUSANDTHS && (thousandths - thousandths.round()).abs() > 0.05
}

fn finding(cluster: &Cluster, part: &Part, fault: &'static str, help: Shown) -> Finding {
    let (severity, verb) = if cluster.operator.is(releases::SERIES_2_2) {
        (Severity::Error, "makes")
    } else {
        (Severity::Warning, "may make")
    };
    let message = say!(
        "{}, so the stored pod template never matches and {} {} new pods without end",
        fault,
        cluster.operator,
        verb
    );
    Finding::new(severity, &part.field, message, help)
}
