use std::collections::BTreeSet;

use crate::operator::Cluster;
use crate::operator::files::{self, FileUse};
use crate::report::{Certainty, Finding, text};
use crate::rules::{Check, Rule};

rule! {
    /// The config names a file that neither the image nor a mount provides.
    ///
    /// Cores and replicants share one config, so both need the mount. A missing ACL or licence file stops the broker
    /// from booting; a missing certificate, key or user list breaks what it is for.
    ///
    /// It is a warning where something else may put the file there: a custom image, a command of your own, a
    /// webhook that the pod's annotations ask for, or a data directory that may already hold it. The contents of a
    /// mounted Secret or ConfigMap cannot be seen, unless the volume lists its `items`.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.sources = [{type = file, path = "/mnt/acl/acl.conf"}]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.sources = [{type = file, path = "/mnt/acl/acl.conf"}]
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes:
    ///         - {name: acl, configMap: {name: acl}}
    ///       extraVolumeMounts:
    ///         - {name: acl, mountPath: /mnt/acl}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx/issues/12253>
    Rule::new("file-not-mounted", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    // One forgotten mount is one finding, however many files were to be on it.
    let mut reported = BTreeSet::new();
    for pods in &cluster.pods {
        let mut named = files::named_by(pods);
        let unused: Vec<_> = named.extract_if(.., |file| file.usage == FileUse::UnusedAuthorities).collect();
        for file in named.into_iter().chain(unused) {
            let Some(place) = cluster.place(pods, file.origin) else { continue };
            let (outcome, certainty) = match file.usage {
                FileUse::Acl | FileUse::License => ("they crash at boot", Certainty::Always),
                FileUse::Tls => ("TLS fails there", Certainty::Always),
                FileUse::Users => ("they import no users", Certainty::Always),
                FileUse::Secret | FileUse::UnusedAuthorities => ("whatever reads it fails", Certainty::Maybe),
            };
            let Some(severity) = files::is_missing(cluster, pods, &file.path).and(certainty).severity()
            else {
                continue;
            };
            let directory = file.path.rsplit_once('/').map_or("", |(directory, _)| directory);
            if !reported.insert(directory.to_owned()) {
                continue;
            }
            let lacking = cluster
                .pods
                .iter()
                .filter(|other| files::is_missing(cluster, other, &file.path) != Certainty::Never);
            let lacking: Vec<_> = lacking
                .filter(|other| {
                    place.variable.is_none() && file.usage != FileUse::Users || other.role == pods.role
                })
                .map(|other| &other.template.whole.field)
                .collect();
            let templates = text::listed(lacking, "and");
            let message = format!(
                "no mount in {templates} provides `{}`, which {} names, so {outcome}",
                file.path,
                place.name(&file.key)
            );
            let help = "add it to `extraVolumes` and `extraVolumeMounts` there, or correct the path";
            findings.push(
                place
                    .finding(severity, &file.key, message, help)
                    .with_subject(format!("{templates} {directory}")),
            );
        }
    }
}
