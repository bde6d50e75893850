use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Edit, Field, Finding, Fix, Severity, Shown, say};
use crate::resource::ApiVersion;
use crate::rules::{Check, Rule};

rule! {
    /// The API server fills in a part of the pod template, and the operator answers with new pods for ever.
    ///
    /// The operator finds that the stored template differs from its own on every pass, and makes one more StatefulSet
    /// or ReplicaSet each time. The cluster is never Ready. From operator 2.3.1, which may have mended it, this is a
    /// warning.
    ///
    /// | Written | The API server stores |
    /// | --- | --- |
    /// | a volume without a source, as a bare `emptyDir:` gives | `emptyDir: {}` |
    /// | a volume's `fieldRef` without `apiVersion` | `apiVersion: v1` |
    /// | a `serviceAccountToken` without `expirationSeconds` | `expirationSeconds: 3600` |
    /// | a request or limit that is finer than a thousandth, such as `0.3333Gi` | the next thousandth |
    /// | an `image` volume, where the feature gate `ImageVolume` is off; a warning | `emptyDir: {}` |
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
    for pod in cluster.deployment.pod_sets().map(|pods| &pods.pod) {
        for volume in &pod.volumes {
            if !volume.has_source() {
                let help = "give it one, such as `emptyDir: {}`".into();
                findings.push(finding(cluster, volume.field(), "this volume has no source", help));
            }
            if volume.is_image() && cluster.emqx.api == ApiVersion::V2 {
                let message = say!(
                    "unless Kubernetes has `ImageVolume` on, it drops this source, and {} makes new pods without end",
                    cluster.operator
                );
                findings.push(Finding::warning(volume.field(), message, "check that feature gate"));
            }
            for default in volume.defaulted_fields() {
                let help = say!("set `{}: {}`", default.key, default.spelling);
                let found = finding(cluster, &default.field, "this is left to its default", help);
                let edit = Edit::Set(default.field, default.value);
                findings.push(found.with_fix(Fix::for_files(say!("set {}", default.spelling), vec![edit])));
            }
        }
        for (field, _) in pod.main.amounts().filter(|&(_, amount)| is_rounded(amount)) {
            let help = "write a whole number of `m` or `Mi`".into();
            findings.push(finding(cluster, &field, "this is finer than a thousandth", help));
        }
    }
}

fn is_rounded(amount: f64) -> bool {
    // Beyond this a float no longer shows parts of a thousandth.
    const MOST_THOUSANDTHS: f64 = 4e13;
    let thousandths = amount * 1000.0;
    thousandths < MOST_THOUSANDTHS && (thousandths - thousandths.round()).abs() > 0.05
}

fn finding(cluster: &Cluster, field: &Field, fault: &'static str, help: Shown) -> Finding {
    let (severity, verb) = if cluster.operator.is(releases::TRIPS_OVER_TEMPLATE_COMPARISON) {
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
    Finding::new(severity, field, message, help)
}
