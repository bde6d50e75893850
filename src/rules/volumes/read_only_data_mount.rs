use std::cell::LazyCell;

use crate::broker::releases::COPIED_FROM_PEERS;
use crate::operator::{Cluster, layout};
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
    Rule::new("read-only-data-mount", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let has_peers =
        if cluster.nodes().is_some_and(|nodes| nodes > 1) { Certainty::Always } else { Certainty::Maybe };
    for pods in &cluster.pods {
        let projections = LazyCell::new(|| pods.template.projections());
        for mount in pods.template.mounts() {
            let Some(path) = mount.json["mountPath"].as_str() else { continue };
            let Some((_, releases)) =
                COPIED_FROM_PEERS.iter().find(|(directory, _)| layout::is_within(path, directory))
            else {
                continue;
            };
            if let Some(severity) = cluster.broker.is_in(*releases).and(has_peers).severity().filter(|_| {
                mount.json["readOnly"] == true || projections.contains(&mount.json["name"].as_str())
            }) {
                let message = say!(
                    "`{}` is read-only, and a node that joins crashes when it unpacks its peer's data there",
                    Shown::name(path)
                );
                findings.push(Finding::new(
                    severity,
                    &mount.field,
                    message,
                    "mount it outside /opt/emqx/data, and point the config there",
                ));
            }
        }
    }
}
