use std::collections::BTreeSet;

use crate::operator::{Cluster, layout};
use crate::report::{Finding, Shown, say};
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
        let mut known = BTreeSet::new();
        known.extend(volumes.iter().map(|volume| volume.get("name").text()));
        // A volume whose name is not known may be the one that a mount names.
        let has_volume = |name| known.contains(&None) || known.contains(&Some(name));
        let own = pods.template.mounts().into_iter().map(|mount| (mount, true));
        let others = pods
            .template
            .other_containers()
            .into_iter()
            .flat_map(|container| container.get("volumeMounts").items());
        let mut paths = BTreeSet::new();
        for (part, is_brokers) in own.chain(others.map(|mount| (mount, false))) {
            let (name, mount_path) = (part.get("name").text(), part.get("mountPath").text());
            let path = Shown::name(mount_path.unwrap_or_default());
            let (fault, help) =
                if is_brokers && mount_path.is_some_and(|path| layout::mounts_path(cluster.operator, path)) {
                    (
                        say!("{} mounts `{}` itself", cluster.operator, path),
                        "mount it elsewhere; the config belongs in the resource, and the data on the claim",
                    )
                } else if is_brokers && mount_path.is_some_and(|path| !paths.insert(path)) {
                    (
                        say!("`{}` is mounted twice", path),
                        "give each mount its own path, with `subPath` for single files",
                    )
                } else if let Some(name) = name
                    && !has_volume(name)
                    && layout::makes_volume(&cluster.emqx, pods.role, cluster.operator, name) == Some(false)
                {
                    (
                        say!("the {} pods have no volume named `{}`", pods.role, Shown::name(name)),
                        "add it to this template's `extraVolumes`",
                    )
                } else {
                    continue;
                };
            findings.push(
                Finding::error(&part.field, say!("{}, so the API server refuses the pods", fault), help)
                    .about_fault(help),
            );
        }
    }
}
