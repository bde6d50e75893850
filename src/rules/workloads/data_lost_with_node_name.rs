use crate::deployment::Workload;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The data is on a lasting volume, but each new pod starts with an empty database.
    ///
    /// The database is in a folder that is named after the node. Unless a variable says otherwise, the image names the
    /// node by its pod's address, which changes with each pod. Users, retained messages and the dashboard's password are
    /// then lost unless a peer still has them.
    ///
    /// ## Bad
    /// ```yaml
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// spec:
    ///   replicas: 1
    ///   selector: {matchLabels: {app: broker}}
    ///   template:
    ///     metadata: {labels: {app: broker}}
    ///     spec:
    ///       securityContext: {fsGroup: 1000}
    ///       volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
    ///       containers:
    ///         - name: emqx
    ///           image: emqx/emqx:5.8.9
    ///           volumeMounts: [{name: data, mountPath: /opt/emqx/data}]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// spec:
    ///   replicas: 1
    ///   selector: {matchLabels: {app: broker}}
    ///   template:
    ///     metadata: {labels: {app: broker}}
    ///     spec:
    ///       securityContext: {fsGroup: 1000}
    ///       volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
    ///       containers:
    ///         - name: emqx
    ///           image: emqx/emqx:5.8.9
    ///           env:
    ///             - {name: EMQX_NODE__NAME, value: emqx@127.0.0.1}
    ///           volumeMounts: [{name: data, mountPath: /opt/emqx/data}]
    /// ```
    Rule::new("data-lost-with-node-name", Check::workload(check))
}

fn check(workload: &Workload, findings: &mut Vec<Finding>) {
    let (pods, name, controller) = (workload.pods(), &workload.node_name, &workload.controller);
    let follows = if name.host.follows_address() && !controller.uses_host_network() {
        "address"
    } else if (name.host.follows_pod_name() || name.prefix.follows_pod_name())
        && !controller.keeps_pod_names()
    {
        "name"
    } else {
        return;
    };
    // A variable that is not in view may name the node.
    let is_known = name.host.set_by.is_some() || !pods.env.may_have_more && pods.node.broker.is_official;
    if let Some(mount) = workload.data_mount().filter(|_| pods.is_persistent && is_known) {
        findings.push(Finding::warning(
            mount.field(),
            say!("the node's name follows its pod's {}, so each new pod starts with an empty database on this volume", follows),
            "set `EMQX_NODE__NAME`, such as `emqx@127.0.0.1` for one node, or use a StatefulSet and its host names",
        ));
    }
}
