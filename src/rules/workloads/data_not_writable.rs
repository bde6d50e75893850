use crate::deployment::Workload;
use crate::kubernetes::{Backing, ContainerKind, MountedFiles};
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// The broker cannot write to its data directory.
    ///
    /// A mount that is read-only, or is of a ConfigMap or a Secret, is an error. A `hostPath` is a warning: `fsGroup` does
    /// not apply to it, and the kubelet makes the directory for root, while the image runs as user 1000. For a claim, see
    /// [volume-without-fs-group](volume-without-fs-group.md).
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps/v1
    /// kind: StatefulSet
    /// spec:
    ///   replicas: 1
    ///   serviceName: peers
    ///   selector: {matchLabels: {app: broker}}
    ///   template:
    ///     metadata: {labels: {app: broker}}
    ///     spec:
    ///       volumes: [{name: data, emptyDir: {}}]
    ///       containers:
    ///         - name: emqx
    ///           image: emqx/emqx:5.8.9
    ///           volumeMounts: [{name: data, mountPath: /opt/emqx/data, readOnly: true}]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps/v1
    /// kind: StatefulSet
    /// spec:
    ///   replicas: 1
    ///   serviceName: peers
    ///   selector: {matchLabels: {app: broker}}
    ///   template:
    ///     metadata: {labels: {app: broker}}
    ///     spec:
    ///       volumes: [{name: data, emptyDir: {}}]
    ///       containers:
    ///         - name: emqx
    ///           image: emqx/emqx:5.8.9
    ///           volumeMounts: [{name: data, mountPath: /opt/emqx/data}]
    /// ```
    Rule::new("data-not-writable", Check::workload(check))
}

fn check(workload: &Workload, findings: &mut Vec<Finding>) {
    let pods = workload.pods();
    let (pod, Some(mount)) = (&pods.pod, workload.data_mount()) else { return };
    // An init container may well be there to change the owner.
    let may_get_access = pod.names_root() || pod.has_container(ContainerKind::Init);
    if mount.is_marked_read_only() || MountedFiles::of(pod).is_projection(mount) {
        let message = "this mount makes the data directory read-only, so EMQX will not start";
        findings.push(Finding::new(
            pods.node.unless_set_elsewhere(),
            mount.field(),
            message,
            "mount a claim or an `emptyDir` there",
        ));
    } else if mount.volume().and_then(|it| pod.backing(it)) == Some(Backing::Host) && !may_get_access {
        let message = "`fsGroup` does not apply to a `hostPath`, so the broker exits unless user 1000 can write there already";
        findings.push(Finding::warning(
            mount.field(),
            message,
            "use a claim, or change the owner in an init container",
        ));
    }
}
