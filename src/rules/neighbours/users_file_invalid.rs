use super::in_file;
use crate::broker::files::FileUse;
use crate::broker::formats::users;
use crate::deployment::BrokerPods;
use crate::hocon::Node;
use crate::report::{Certainty, Finding};
use crate::rules::{Check, Rule};

rule! {
    /// The built-in database imports nobody from its `bootstrap_file`.
    ///
    /// One fault anywhere in the file is enough. The broker logs a warning, starts, and refuses those clients.
    ///
    /// The file's name must end in `.csv` or `.json`. Each user needs `user_id`, and `password` or, under
    /// `bootstrap_type = hash`, `password_hash`. The broker's CSV has no quoting and no comments. Before 6.1 a space also
    /// ends a field, and an empty field vanishes.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx-enterprise:5.8.11
    ///   config:
    ///     data: |
    ///       authentication = [{
    ///         mechanism = password_based
    ///         backend = built_in_database
    ///         bootstrap_file = "/mnt/files/users.csv"
    ///       }]
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes: [{name: files, secret: {secretName: logins}}]
    ///       extraVolumeMounts: [{name: files, mountPath: /mnt/files}]
    /// ---
    /// kind: Secret
    /// metadata: {name: logins}
    /// stringData:
    ///   users.csv: |
    ///     username,password
    ///     meter-1,change-me
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx-enterprise:5.8.11
    ///   config:
    ///     data: |
    ///       authentication = [{
    ///         mechanism = password_based
    ///         backend = built_in_database
    ///         bootstrap_file = "/mnt/files/users.csv"
    ///       }]
    ///   coreTemplate:
    ///     spec:
    ///       extraVolumes: [{name: files, secret: {secretName: logins}}]
    ///       extraVolumeMounts: [{name: files, mountPath: /mnt/files}]
    /// ---
    /// kind: Secret
    /// metadata: {name: logins}
    /// stringData:
    ///   users.csv: |
    ///     user_id,password
    ///     meter-1,change-me
    /// ```
    Rule::new("users-file-invalid", Check::Pod(check))
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let node = &pods.node;
    for (named, file) in pods.files_in_view(|usage| usage == FileUse::Users) {
        let is_hashed = match named.beside("bootstrap_type", &node.boot.config) {
            Some(written) => Node::as_str(written).map(|word| word == "hash"),
            None => (!node.may_have_other_settings()).then_some(false),
        };
        let flaw = users::flaw(&named.path, file.entry.text(), is_hashed, &node.broker);
        findings.extend(flaw.and_then(|flaw| in_file(&file, flaw, Certainty::Always, "no user is imported")));
    }
}
