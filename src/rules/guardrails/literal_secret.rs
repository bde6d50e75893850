use crate::hocon::{Node, Value};
use crate::operator::Cluster;
use crate::report::{Finding, text};
use crate::rules::{Check, Rule};

rule! {
    /// A password, token or key is written in the manifest.
    ///
    /// It then lies in Git, in a ConfigMap and in annotations. The guardrail goes by name: config keys and variables that
    /// end in `password`, `secret`, `token`, `cookie` or a kind of key, the licence key, and `bootstrapAPIKeys`. A
    /// `file://` path and a `$(VARIABLE)` pass.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       dashboard.default_password = "an-example"
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - name: EMQX_DASHBOARD__DEFAULT_PASSWORD
    ///           valueFrom:
    ///             secretKeyRef: {name: dashboard, key: password}
    /// ```
    Rule::new("literal-secret", Check::Cluster(check)).opt_in()
        .standing_alone()
}

const ENDINGS: [&str; 10] = [
    "password",
    "secret",
    "token",
    "cookie",
    "secret_key",
    "secret_access_key",
    "private_key",
    "account_key",
    "license.key",
    "license__key",
];
const HELP: &str = "take it from a Secret, with `valueFrom` or `secretRef`";

fn is_secret(name: &str, value: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_reference = value.is_empty()
        || value.trim_start_matches('"').starts_with("file://")
        || value.contains("$(")
        || value.contains("${");
    let is_public_license = name.contains("license") && matches!(value, "default" | "evaluation");
    ENDINGS.iter().any(|ending| name.ends_with(ending)) && !is_reference && !is_public_license
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    if let Some(root) = cluster.config.root() {
        search(cluster, root, &mut String::new(), findings);
    }
    for (variable, entry) in cluster.pods.iter().flat_map(|pods| pods.env.written()) {
        if entry.get("value").text().is_some_and(|value| is_secret(&variable.name, value)) {
            findings.push(Finding::error(
                &entry.field,
                format!("`{}` is written in the manifest", text::shown(&variable.name)),
                HELP,
            ));
        }
    }
    for secret in cluster.emqx.spec.get("bootstrapAPIKeys").items().iter().map(|entry| entry.get("secret")) {
        if secret.text().is_some_and(|value| !value.is_empty()) {
            findings.push(Finding::error(
                &secret.field,
                "this API key's secret is written in the manifest",
                HELP,
            ));
        }
    }
}

fn search(cluster: &Cluster, node: &Node, path: &mut String, findings: &mut Vec<Finding>) {
    for (segment, child) in node.children() {
        let length = path.len();
        path.push_str(if length == 0 { "" } else { "." });
        path.push_str(&text::shown(&segment.to_string()));
        let value = if matches!(child.value, Value::Integer(_)) { Some("0") } else { child.as_str() };
        if value.is_some_and(|value| is_secret(path, value)) {
            let span = child.key_span();
            let is_tail = cluster.config.may_be_secret(span);
            let name = if is_tail { "a secret".into() } else { format!("`{}`", text::shown(path)) };
            let finding =
                Finding::error(&cluster.config.field, format!("{name} is written in the manifest"), HELP)
                    .with_span(span);
            findings.push(if is_tail { finding.with_subject(path.clone()) } else { finding.with_key(path) });
        }
        search(cluster, child, path, findings);
        path.truncate(length);
    }
}
