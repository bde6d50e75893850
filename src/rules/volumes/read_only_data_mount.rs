use std::cell::LazyCell;

use crate::broker::releases::COPIED_FROM_PEERS;
use crate::deployment::Deployment;
use crate::kubernetes::{MountedFiles, is_within};
use crate::report::{Certainty, Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A read-only mount lies where a joining node unpacks its peer's data.
    ///
    /// A node that joins copies `data/authz` and `data/certs` from a peer over its own; EMQX 5.10 adds `data/schemas`
    /// and 6.1 `data/certs2`. A ConfigMap or Secret there cannot be written, and the node crashes. With one node it is a
    /// warning, since the first roll-out or scale-up brings a second.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - {name: tls, secret: {secretName: tls}}
    ///       extraVolumeMounts:
    ///         - {name: tls, mountPath: /opt/emqx/data/certs/tls}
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
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/1028>
    Rule::new("read-only-data-mount", Check::Deployment(check))
}

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    let has_peers =
        if deployment.size().is_some_and(|nodes| nodes > 1) { Certainty::Always } else { Certainty::Maybe };
    for pods in &deployment.pods {
        let mounted = LazyCell::new(|| MountedFiles::of(&pods.pod));
        for mount in &pods.pod.main.mounts {
            let Some(path) = mount.path() else { continue };
            let Some((_, releases)) =
                COPIED_FROM_PEERS.iter().find(|(directory, _)| is_within(path, directory))
            else {
                continue;
            };
            if let Some(severity) = deployment
                .broker
                .is_in(*releases)
                .and(has_peers)
                .severity()
                .filter(|_| mount.is_marked_read_only() || mounted.is_projection(mount))
            {
                let message = say!(
                    "`{}` is read-only, and a node that joins crashes when it unpacks its peer's data there",
                    Shown::name(path)
                );
                findings.push(Finding::new(
                    severity,
                    mount.field(),
                    message,
                    "mount it outside /opt/emqx/data, and point the config there",
                ));
            }
        }
    }
}
