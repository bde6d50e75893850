use crate::operator::{Cluster, releases};
use crate::report::Finding;
use crate::rules::{Check, Rule};

rule! {
    /// An entry of `bootstrapAPIKeys` gives no usable key.
    ///
    /// An entry needs `secretRef`, or both `key` and `secret`. Anything less is written to the key file as a broken
    /// line, before the operator's own key. An entry named `emqx-operator-controller` takes that key's place. With both
    /// forms, `secretRef` wins; that is a warning.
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
    for entry in
        cluster.emqx.spec.get("bootstrapAPIKeys").items().iter().filter(|entry| entry.json.is_object())
    {
        let [has_key, has_secret] = ["key", "secret"].map(|key| !entry.get(key).is_empty());
        findings.push(match (entry.has("secretRef"), has_key, has_secret) {
            (true, false, false) => continue,
            (true, ..) => Finding::warning(&entry.field, "`key` and `secret` are ignored beside `secretRef`", "remove them"),
            (false, true, true) if entry.json["key"] == OPERATORS_KEY => Finding::error(
                &entry.field,
                format!("`{OPERATORS_KEY}` is the operator's own key, and a second one locks it out"),
                "choose another name",
            ),
            (false, true, true) => continue,
            // Before that, the CRD requires both.
            (false, ..) if !cluster.operator.is(releases::API_KEYS_FROM_SECRETS) => continue,
            (false, ..) => Finding::error(
                &entry.field,
                "this entry has neither `secretRef` nor both `key` and `secret`, which breaks the broker's key file",
                "give it `secretRef`, or both `key` and `secret`",
            ),
        });
    }
}
