use super::in_file;
use crate::broker::files::FileUse;
use crate::broker::formats::license;
use crate::deployment::BrokerPods;
use crate::report::{Certainty, Finding};
use crate::rules::{Check, Rule};

rule! {
    /// The file that `license.key` names holds no licence key, so the broker does not start.
    ///
    /// A key is two parts of base64 with a dot between them. Its signature, expiry and limits are not checked.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx-enterprise:5.8.11
    ///   config:
    ///     data: |
    ///       license.key = "file:///mnt/files/emqx.lic"
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes: [{name: files, secret: {secretName: license}}]
    ///       extraVolumeMounts: [{name: files, mountPath: /mnt/files}]
    /// ---
    /// kind: Secret
    /// metadata: {name: license}
    /// stringData:
    ///   emqx.lic: paste the key here
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx-enterprise:5.8.11
    ///   config:
    ///     data: |
    ///       license.key = "file:///mnt/files/emqx.lic"
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes: [{name: files, secret: {secretName: license}}]
    ///       extraVolumeMounts: [{name: files, mountPath: /mnt/files}]
    /// ---
    /// kind: Secret
    /// metadata: {name: license}
    /// stringData:
    ///   emqx.lic: cGF5bG9hZA==.c2lnbmF0dXJl
    /// ```
    Rule::new("license-file-invalid", Check::Pod(check))
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    for (_, file) in pods.files_in_view(|usage| usage == FileUse::License) {
        let flaw = file.entry.text().and_then(license::flaw);
        findings.extend(flaw.and_then(|flaw| in_file(&file, flaw, Certainty::Always, "EMQX will not start")));
    }
}
