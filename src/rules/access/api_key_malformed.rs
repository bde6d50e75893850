use crate::broker::formats::api_keys;
use crate::deployment::Cluster;
use crate::kubernetes::names;
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::resource::ApiKey;
use crate::rules::{Check, Rule};

rule! {
    /// An entry of `bootstrapAPIKeys` gives no usable key.
    ///
    /// An entry needs `secretRef`, or both `key` and `secret`. Anything less is written to the key file as a broken
    /// line, before the operator's own key. An entry named `emqx-operator-controller` takes that key's place. With both
    /// forms, `secretRef` wins; that is a warning. From EMQX 5.4 a `:` in a secret starts the key's role.
    ///
    /// `key` and `secret` are the credentials themselves. A `secret` that reads like the name of a Kubernetes Secret gets a
    /// warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   bootstrapAPIKeys:
    ///     - key: exporter
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   bootstrapAPIKeys:
    ///     - secretRef:
    ///         key: {secretName: exporter, secretKey: key}
    ///         secret: {secretName: exporter, secretKey: secret}
    /// ```
    Rule::new("api-key-malformed", Check::Cluster(check)).on(releases::BEFORE_3)
}

const OPERATORS_KEY: &str = "emqx-operator-controller";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for entry in cluster.emqx.api_keys().iter().flatten().filter(|entry| entry.is_readable()) {
        let [has_key, has_secret] = [entry.key(), entry.secret()].map(|text| !text.is_blank());
        findings.push(match (entry.refers_to_secrets(), has_key, has_secret) {
            (true, false, false) => continue,
            (true, ..) => Finding::warning(entry.field(), "`key` and `secret` are ignored beside `secretRef`", "remove them"),
            (false, true, true) if entry.key().value == Some(OPERATORS_KEY) => Finding::error(
                entry.field(),
                say!("`{}` is the operator's own key, and a second one locks it out", OPERATORS_KEY),
                "choose another name").about_fault(OPERATORS_KEY),
            (false, true, true) if has_false_role(cluster, entry) => Finding::error(
                &entry.secret().field,
                "the broker takes what follows a `:` in a secret for a role, and then loads no further key, not even the operator's",
                "choose a secret without `:`",
            ),
            (false, true, true) if entry.secret().value.is_some_and(reads_like_a_secrets_name) => Finding::warning(
                entry.field(),
                "`secret` reads like the name of a Secret, but it is the credential itself, which anyone could guess",
                "to take both from a Secret, use `secretRef`",
            ),
            (false, true, true) => continue,
            // Before that, the CRD requires both.
            (false, ..) if !cluster.operator.is(releases::API_KEYS_FROM_SECRETS) => continue,
            (false, ..) => Finding::error(
                entry.field(),
                "this entry has neither `secretRef` nor both `key` and `secret`, which breaks the broker's key file",
                "give it `secretRef`, or both `key` and `secret`",
            ),
        });
    }
}

fn has_false_role(cluster: &Cluster, entry: &ApiKey) -> bool {
    entry.secret().value.is_some_and(|secret| api_keys::has_false_role(secret, cluster.broker()))
}

fn reads_like_a_secrets_name(secret: &str) -> bool {
    let is_telling =
        |word| matches!(word, "secret" | "secrets" | "key" | "keys" | "credentials" | "creds" | "bootstrap");
    names::is_dns_subdomain(secret)
        && secret.contains('-')
        && secret.split('-').any(is_telling)
        && !secret.contains(|c: char| c.is_ascii_digit())
}
