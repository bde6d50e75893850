use crate::deployment::BrokerPods;
use crate::hocon::{Origin, Value};
use crate::report::{Finding, say};
use crate::resource::Role;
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
    Rule::new("default-dashboard-password", Check::Pod(check)).opt_in()
}

const KEY: &str = "dashboard.default_password";

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    if pods.role != Role::Core {
        return;
    }
    let Some(config) =
        pods.config().filter(|config| config.get("dashboard").is_none_or(|all| all.value != Value::Unknown))
    else {
        return;
    };
    let password = config.at(KEY);
    if password.map_or(!pods.node.has_unseen_settings, |password| {
        password.as_str() == Some("public") && !pods.node.may_be_replaced(password.origin)
    }) {
        let place = pods.node.place_or_config(password.map_or(Origin::Default, |password| password.origin));
        let message = say!("{} is the stock one, which everybody knows", place.name(KEY));
        findings.push(
            Finding::error(&place.field, message, "set `EMQX_DASHBOARD__DEFAULT_PASSWORD` from a Secret")
                .with_key(KEY)
                .with_span(place.span),
        );
    }
}
