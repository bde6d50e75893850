use super::startup::{Startup, for_each_role};
use super::{advice, misspelt_auth_root};
use crate::broker::FaultKind;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The broker ignores a root of the config, and everything under it.
    ///
    /// It starts, with a line in its log. The usual causes are a setting from EMQX 4, a typo, and a root of
    /// another release or edition, such as `license` on open source. A root that a substitution reads is
    /// not reported.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listener.tcp.external = 1883
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.bind = 1883
    /// ```
    Rule::new("ignored-config-root", Check::Cluster(|cluster, findings| for_each_role(cluster, findings, inspect)))
        .standing_alone()
}

pub(super) fn inspect(startup: &Startup, findings: &mut Vec<Finding>) {
    let faults = startup.boot.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::UnknownRoot));
    for (earlier, fault) in faults.filter(|fault| startup.is_current(fault)).enumerate() {
        if startup.is_substituted(&fault.key) || misspelt_auth_root::root_meant(startup, fault).is_some() {
            continue;
        }
        let Some(setting) = startup.stray_setting(fault) else { continue };
        let help =
            advice::for_stray_key(startup, fault, &setting, earlier).unwrap_or_else(|| "remove it".into());
        let message = say!("{} is not a known root: {} ignores it", setting.name(), startup.judge());
        findings.push(setting.finding(Severity::Warning, message, help));
    }
}
