use std::collections::BTreeSet;

use crate::deployment::BrokerPods;
use crate::kubernetes::ContainerKind;
use crate::report::{Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A mount has no volume, or takes a path that its container has already mounted.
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
    Rule::new("mount-invalid", Check::Pod(check)).seeing_idle_pods()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let (pod, mut volumes) = (&pods.pod, BTreeSet::new());
    let mut has_unknown_volume = false;
    for name in pod
        .volumes
        .iter()
        .map(|volume| volume.name().value)
        .chain(pod.claim_templates.iter().map(|(name, _)| *name))
    {
        has_unknown_volume |= name.is_none();
        volumes.extend(name);
    }
    let is_missing = |name: &&str| {
        !has_unknown_volume && !volumes.contains(name) && pod.supplied.has_volume(name) == Some(false)
    };
    for container in pod.containers() {
        let (is_main, mut paths) = (container.kind == ContainerKind::Main, BTreeSet::new());
        for mount in &container.mounts {
            let (fault, help) = match (mount.path(), mount.volume().filter(is_missing)) {
                (Some(path), _) if is_main && pod.supplied.mount_paths.contains(&path) => (
                    say!("{} mounts `{}` itself", pod.supplied.by, Shown::name(path)),
                    "mount it elsewhere; the config belongs in the resource, and the data on the claim"
                        .into(),
                ),
                (Some(path), _) if !paths.insert(path) => (
                    say!("`{}` is mounted twice", Shown::name(path)),
                    "give each mount its own path, with `subPath` for single files".into(),
                ),
                (_, Some(name)) => (
                    say!("the {} have no volume named `{}`", pods.name(), Shown::name(name)),
                    say!("add it to this template's `{}`", pod.keys.volumes),
                ),
                _ => continue,
            };
            let message = say!("{}, so the API server refuses the pods", fault);
            findings.push(Finding::error(mount.field(), message, help.clone()).about_fault(&*help));
        }
    }
}
