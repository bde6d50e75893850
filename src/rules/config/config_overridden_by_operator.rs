use crate::deployment::Cluster;
use crate::hocon::{Node, Value};
use crate::operator::releases;
use crate::report::{Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// The config sets a key that the operator sets too, and the operator wins.
    ///
    /// It sets discovery, the node's name, role and data directory, and the API key file through the environment,
    /// which beats the config. The line has no effect and misleads its reader.
    ///
    /// Under operator 2.3, `cluster.proto_dist` has no effect either. The config is mounted as `base.hocon`, which the start
    /// script does not read when it picks the protocol between nodes.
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
    findings.extend(unread_protocol(cluster, root));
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

fn unread_protocol(cluster: &Cluster, root: &Node) -> Option<Finding> {
    const KEY: &str = "cluster.proto_dist";
    const VARIABLE: &str = "EMQX_CLUSTER__PROTO_DIST";
    let written = cluster.operator.is(releases::HIDES_CONFIG_FROM_START_SCRIPT).then(|| root.at(KEY))??;
    let env = &cluster.cores().env;
    if written.as_str()? == "inet_tcp"
        || env.may_have_more
        || env.written().any(|(it, _)| it.name == VARIABLE)
    {
        return None;
    }
    let message = say!(
        "`{}` has no effect: {} mounts the config where the start script does not read it, so the nodes talk plain TCP over IPv4",
        KEY,
        cluster.operator
    );
    let finding =
        Finding::warning(&cluster.config().field, message, say!("set `{}` in each template", VARIABLE));
    Some(finding.with_key(KEY).with_span(written.key_span()))
}
