use super::in_file;
use crate::broker::files::FileUse;
use crate::broker::formats::api_keys;
use crate::broker::releases::STOPS_AT_BAD_API_KEYS;
use crate::deployment::Workload;
use crate::report::{Certainty, Finding};
use crate::rules::{Check, Rule};

rule! {
    /// The file that `api_key.bootstrap_file` names has a line that the broker cannot read.
    ///
    /// Each line is `key:secret`, and from EMQX 5.4 a role may follow a second colon. Before 5.6 an empty line is a fault
    /// too. Up to 5.7.1 a fault stops the boot. Later the broker loads no key after it.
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
    ///       volumes: [{name: files, secret: {secretName: access}}]
    ///       containers:
    ///         - name: emqx
    ///           image: emqx/emqx:5.8.9
    ///           env:
    ///             - {name: EMQX_API_KEY__BOOTSTRAP_FILE, value: /mnt/files/keys}
    ///           volumeMounts: [{name: files, mountPath: /mnt/files}]
    /// ---
    /// kind: Secret
    /// metadata: {name: access}
    /// stringData: {keys: "deployer=change-me"}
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
    ///       volumes: [{name: files, secret: {secretName: access}}]
    ///       containers:
    ///         - name: emqx
    ///           image: emqx/emqx:5.8.9
    ///           env:
    ///             - {name: EMQX_API_KEY__BOOTSTRAP_FILE, value: /mnt/files/keys}
    ///           volumeMounts: [{name: files, mountPath: /mnt/files}]
    /// ---
    /// kind: Secret
    /// metadata: {name: access}
    /// stringData: {keys: "deployer:change-me"}
    /// ```
    Rule::new("api-key-file-invalid", Check::workload(check))
}

fn check(workload: &Workload, findings: &mut Vec<Finding>) {
    let pods = workload.pods();
    let outcome = match pods.node.broker.is_in(STOPS_AT_BAD_API_KEYS) {
        Certainty::Always => "EMQX will not start",
        _ => "no key is loaded from there on",
    };
    for (_, file) in pods.files_in_view(|usage| usage == FileUse::ApiKeys) {
        let flaw = file.entry.text().and_then(|text| api_keys::flaw(text, &pods.node.broker));
        findings.extend(flaw.and_then(|flaw| in_file(&file, flaw, Certainty::Always, outcome)));
    }
}
