use crate::deployment::Deployment;
use crate::hocon::{Node, Segment, Value};
use crate::report::{Finding, Shown, say};
use crate::resource::ApiKey;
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
    Rule::new("literal-secret", Check::Deployment(check)).opt_in()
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

fn check(deployment: &Deployment, findings: &mut Vec<Finding>) {
    if let Some(root) = deployment.config.root() {
        root.walk(&mut |path, _, node| {
            if let Some(value) =
                if matches!(node.value, Value::Integer(_)) { Some("0") } else { node.as_str() }
            {
                let path = Segment::dotted(path);
                findings.extend(is_secret(&path, value).then(|| in_config(deployment, root, &path, node)));
            }
            true
        });
    }
    for (variable, entry) in deployment.pods.iter().flat_map(|pods| pods.env.written()) {
        // That of a ConfigMap is as open as that in the manifest.
        let written = entry.value().value.or(variable.value.as_deref());
        if written.is_some_and(|value| is_secret(&variable.name, value)) {
            findings.push(Finding::error(
                entry.field(),
                say!("`{}` is written in the manifest", Shown::variable(&variable.name)),
                HELP,
            ));
        }
    }
    for secret in deployment.api_keys.iter().map(ApiKey::secret) {
        if secret.filled().is_some() {
            findings.push(Finding::error(
                &secret.field,
                "this API key's secret is written in the manifest",
                HELP,
            ));
        }
    }
}

fn in_config(deployment: &Deployment, root: &Node, path: &str, node: &Node) -> Finding {
    let key = deployment.config.stray_key(path, node.key_span());
    let name = key.as_ref().map_or("a secret".into(), |key| say!("`{}`", key));
    Finding::error(&deployment.config.field, say!("{} is written in the manifest", name), HELP)
        .with_span(node.key_span())
        .with_shown_key(key)
        .about(root.setting(path))
}
