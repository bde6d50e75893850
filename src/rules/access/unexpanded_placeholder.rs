use crate::deployment::BrokerPods;
use crate::hocon::Origin;
use crate::report::{Finding, Severity, say};
use crate::resource::Role;
use crate::rules::{Check, Rule};

rule! {
    /// The dashboard's password is a placeholder that nothing replaces.
    ///
    /// The broker does not expand `${NAME}` inside quotes, and Kubernetes leaves `$(NAME)` as it is unless an earlier
    /// variable has that name. The placeholder itself becomes the password. In a file, `--flux` says that Flux will replace it.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env:
    ///         - {name: EMQX_DASHBOARD__DEFAULT_PASSWORD, value: $(ADMIN)}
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
    Rule::new("unexpanded-placeholder", Check::Pod(check))
}

const KEY: &str = "dashboard.default_password";

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    // The first core stores the password, and all others take it from there.
    let Some(password) = pods.config().filter(|_| pods.role == Role::Core).and_then(|config| config.at(KEY))
    else {
        return;
    };
    let name = password.as_str().and_then(|text| {
        text.strip_prefix("${").or_else(|| text.strip_prefix("$("))?.strip_suffix(['}', ')'])
    });
    let is_placeholder =
        name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    if let Some(place) = pods.node.place(password.origin).filter(|_| is_placeholder) {
        let help = if matches!(password.origin, Origin::Variable(_)) {
            "take it from a Secret with `valueFrom`, or define the other variable before it"
        } else {
            "set `EMQX_DASHBOARD__DEFAULT_PASSWORD` from a Secret; if Flux replaces it, check files with --flux"
        };
        let message =
            say!("{} is a placeholder that nothing replaces, so it becomes the password", place.name(KEY));
        findings.push(place.finding(Severity::Warning, KEY, message, help));
    }
}
