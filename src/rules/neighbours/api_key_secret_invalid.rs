use super::in_file;
use crate::broker::formats::{Flaw, api_keys};
use crate::broker::releases::STOPS_AT_BAD_API_KEYS;
use crate::deployment::Cluster;
use crate::kubernetes::{Context, File, Reference};
use crate::operator::releases;
use crate::report::{Certainty, Finding};
use crate::resource::ApiKey;
use crate::rules::{Check, Rule};

rule! {
    /// The Secret behind a bootstrap API key has a value that breaks the broker's key file.
    ///
    /// The operator writes each key as a line `key:secret`, without trimming either half, and its own key last. A line
    /// break after the key, as `echo` adds one, leaves a line without a colon. A line break after the secret leaves an
    /// empty line, which is a fault before EMQX 5.6. Up to 5.7.1 a fault stops the boot. Later the broker stops reading
    /// there, so the operator is locked out.
    ///
    /// The operator writes the file once, so on an update this is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   bootstrapAPIKeys:
    ///     - secretRef:
    ///         key: {secretName: access, secretKey: id}
    ///         secret: {secretName: access, secretKey: token}
    /// ---
    /// kind: Secret
    /// metadata: {name: access}
    /// stringData: {id: "deployer\n", token: change-me}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   bootstrapAPIKeys:
    ///     - secretRef:
    ///         key: {secretName: access, secretKey: id}
    ///         secret: {secretName: access, secretKey: token}
    /// ---
    /// kind: Secret
    /// metadata: {name: access}
    /// stringData: {id: "deployer", token: change-me}
    /// ```
    Rule::new("api-key-secret-invalid", Check::Cluster(check)).on(releases::BEFORE_3)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let context = cluster.deployment.context();
    if context.is_empty() {
        return;
    }
    let outcome = match cluster.broker().is_in(STOPS_AT_BAD_API_KEYS) {
        Certainty::Always => "EMQX will not start",
        _ => "the operator's own key is never loaded",
    };
    let certainty = if cluster.stored.is_some() { Certainty::Maybe } else { Certainty::Always };
    for [key, secret] in cluster.emqx.api_keys().iter().flatten().filter_map(ApiKey::references) {
        for (half, (before, after)) in [(key, ("", ":secret\n")), (secret, ("key:", "\n"))] {
            let Some(file) = value_of(&half, context) else { continue };
            // No key is longer, and one value may be named many times.
            let value = file.entry.text().filter(|value| value.len() <= 4096);
            let flaw =
                value.and_then(|value| api_keys::flaw(&[before, value, after].concat(), cluster.broker()));
            findings.extend(
                flaw.and_then(|flaw| in_file(&file, Flaw { offset: None, ..flaw }, certainty, outcome)),
            );
        }
    }
}

fn value_of<'c>(half: &Reference, context: &'c Context) -> Option<File<'c>> {
    let (neighbour, key) = (half.neighbour(context)?, half.keys.first()?);
    let entry = neighbour.entry(key.value?)?;
    Some(File { neighbour, entry, field: neighbour.field_of(entry, &key.field) })
}
