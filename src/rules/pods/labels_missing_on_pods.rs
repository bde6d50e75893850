use crate::deployment::Cluster;
use crate::operator::{label_value, releases};
use crate::report::{Edit, Finding, Fix, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// The resource has a label that its pods lack.
    ///
    /// Operator 2.2.0 looks for pods that carry every label of the resource, but gives pods only their template's.
    /// One label from Argo CD or Helm hides them all, and none becomes ready. A stored resource is not admitted again
    /// when the operator is upgraded, so look for this beforehand with `check --upgrade-operator 2.2.0`.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.0}
    /// metadata:
    ///   labels: {app.kubernetes.io/instance: mqtt}
    /// spec:
    ///   image: emqx/emqx:5.1.6
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.0}
    /// metadata:
    ///   labels: {app.kubernetes.io/instance: mqtt}
    /// spec:
    ///   image: emqx/emqx:5.1.6
    ///   coreTemplate:
    ///     metadata:
    ///       labels: {app.kubernetes.io/instance: mqtt}
    /// ```
    ///
    /// ## Fix
    /// In files: the label is copied to the template, unless it has another value there.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/897>
    Rule::new("labels-missing-on-pods", Check::Cluster(check)).on(releases::SELECTS_BY_RESOURCE_LABELS)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for (label, value) in cluster.emqx.metadata.labels().entries() {
        for pods in cluster
            .deployment
            .pods
            .iter()
            .filter(|pods| label_value(&cluster.emqx, pods.role, label).is_none())
        {
            let on_pods = pods.pod.metadata.labels().get(label);
            let Some(wanted) = value.as_written.filter(|&wanted| on_pods.as_written != Some(wanted)) else {
                continue;
            };
            let (field, shown) = (on_pods.field, Shown::name(label));
            let fix = (!on_pods.is_set).then(|| {
                Fix::for_files(
                    say!("copied the label `{}`", shown),
                    vec![Edit::Set(field.clone(), wanted.into())],
                )
            });
            let message = say!(
                "the {} pods lack the resource's label `{}`, so {} finds none and none becomes ready",
                pods.role,
                shown,
                cluster.operator
            );
            findings.push(
                Finding::error(&field, message, "give the template the same label, or upgrade the operator")
                    .with_fix(fix),
            );
        }
    }
}
