use crate::deployment::Cluster;
use crate::hocon::Value;
use crate::operator::releases;
use crate::report::{Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// The config sets a key that the operator sets too, and the operator wins.
    ///
    /// It sets discovery, the node's name, role and data directory, and the API key file through the environment,
    /// which beats the config. The line has no effect and misleads its reader.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       cluster.discovery_strategy = static
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       cluster.autoclean = 1h
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/900>
    Rule::new("config-overridden-by-operator", Check::Cluster(check)).on(releases::FROM_2_2)
}

/// Each key, and the variable that beats it.
const OVERRIDDEN: [(&str, &str); 8] = [
    ("cluster.discovery_strategy", "EMQX_CLUSTER__DISCOVERY_STRATEGY"),
    ("cluster.dns.record_type", "EMQX_CLUSTER__DNS__RECORD_TYPE"),
    ("cluster.dns.name", "EMQX_CLUSTER__DNS__NAME"),
    ("node.name", "EMQX_NODE__NAME"),
    ("node.role", "EMQX_NODE__ROLE"),
    ("node.db_role", "EMQX_NODE__ROLE"),
    ("node.data_dir", "EMQX_NODE__DATA_DIR"),
    ("api_key.bootstrap_file", "EMQX_API_KEY__BOOTSTRAP_FILE"),
];

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let Some(root) = cluster.config().root() else { return };
    for (key, variable) in OVERRIDDEN {
        let Some(written) = root.at(key).filter(|node| node.value != Value::Unknown) else { continue };
        let own = cluster.cores().env.supplied(variable).flatten();
        let differs = match (own.map(|own| own.trim_matches('"')), written.as_str()) {
            (Some("data"), Some(path)) => {
                !matches!(path.trim_end_matches('/'), "data" | "./data" | "/opt/emqx/data")
            }
            (Some(own), written) => written != Some(own),
            (None, _) => key == "node.name",
        };
        if differs {
            let value =
                own.map(|own| say!(" to `{}`", Shown::name(own.trim_matches('"')))).unwrap_or_default();
            let help = if key.starts_with("api_key") {
                "list your keys in `spec.bootstrapAPIKeys` instead"
            } else {
                "remove it"
            };
            let message = say!(
                "`{}` has no effect: {} sets it{} through the environment",
                key,
                cluster.operator,
                value
            );
            findings.push(
                Finding::warning(&cluster.config().field, message, help)
                    .with_key(key)
                    .with_span(written.key_span()),
            );
        }
    }
}
