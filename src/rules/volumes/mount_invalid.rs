use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::VolumeMount;

use crate::operator::{Cluster, layout};
use crate::report::{Finding, text};
use crate::rules::{Check, Rule};

rule! {
    /// A mount has no volume, or takes a path that is already mounted.
    ///
    /// The API server refuses such a pod. The operator itself mounts `/opt/emqx/data`, `/opt/emqx/log`,
    /// `/opt/emqx/etc/emqx.conf`, its API key file and, from 2.3, `/opt/emqx/etc/base.hocon`. Paths below those are
    /// fine, and so is mounting one of the operator's volumes somewhere else.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumeMounts:
    ///         - {name: tls, mountPath: /mnt/tls}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - {name: tls, secret: {secretName: tls}}
    ///       extraVolumeMounts:
    ///         - {name: tls, mountPath: /mnt/tls}
    /// ```
    Rule::new("mount-invalid", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for pods in cluster.pod_sets() {
        let volumes = pods.template.list("extraVolumes");
        let Some(names) = volumes
            .iter()
            .map(|volume| volume.get("name").text().map(str::to_owned))
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let mut known = BTreeSet::new();
        known.extend(names);
        let own = pods.template.mounts().into_iter().map(|mount| (mount, true));
        let others = pods
            .template
            .other_containers()
            .into_iter()
            .flat_map(|container| container.get("volumeMounts").items());
        let mut paths = BTreeSet::new();
        for (part, is_brokers) in own.chain(others.map(|mount| (mount, false))) {
            let Some(VolumeMount { name, mount_path, .. }) = part.read() else { continue };
            let path = text::shown(&mount_path);
            let (fault, help) = if is_brokers && layout::mounts_path(cluster.operator, &mount_path) {
                (
                    format!("{} mounts `{path}` itself", cluster.operator),
                    "mount it elsewhere; the config belongs in the resource, and the data on the claim",
                )
            } else if is_brokers && !paths.insert(mount_path.clone()) {
                (
                    format!("`{path}` is mounted twice"),
                    "give each mount its own path, with `subPath` for single files",
                )
            } else if !known.contains(&name)
                && layout::makes_volume(&cluster.emqx, pods.role, cluster.operator, &name) == Some(false)
            {
                (
                    format!("the {} pods have no volume named `{}`", pods.role, text::shown(&name)),
                    "add it to this template's `extraVolumes`",
                )
            } else {
                continue;
            };
            findings.push(Finding::error(
                &part.field,
                format!("{fault}, so the API server refuses the pods"),
                help,
            ));
        }
    }
}
