use crate::hocon::Value;
use crate::operator::Cluster;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The dashboard starts with its well-known password.
    ///
    /// Whoever reaches it first becomes the administrator. `envFrom` and `include` may set another, so they pass.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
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
    Rule::new("default-dashboard-password", Check::Cluster(check)).opt_in()
}

const KEY: &str = "dashboard.default_password";

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let cores = cluster.cores();
    let Some(config) =
        cores.config().filter(|config| config.get("dashboard").is_none_or(|all| all.value != Value::Unknown))
    else {
        return;
    };
    let password = config.at(KEY);
    if password.map_or(!cluster.has_unseen_settings(cores), |password| password.as_str() == Some("public")) {
        let place = password
            .and_then(|password| cluster.place(cores, password.origin))
            .unwrap_or_else(|| cluster.config_place());
        let message = say!("{} is the stock one, which everybody knows", place.name(KEY));
        findings.push(
            Finding::error(&place.field, message, "set `EMQX_DASHBOARD__DEFAULT_PASSWORD` from a Secret")
                .with_key(KEY)
                .with_span(place.span),
        );
    }
}
