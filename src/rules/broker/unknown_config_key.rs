use super::advice;
use super::startup::{Startup, for_each_role};
use crate::broker::FaultKind;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The config has a key that this release does not know.
    ///
    /// Below a known root, any unknown key stops the broker at boot. The help names the nearest valid key,
    /// the right place for a misplaced one, the releases or edition that have it, or the successor of an
    /// EMQX 4 setting.
    ///
    /// This is a warning if only some of the releases that the image may hold refuse the key, or if the
    /// image may be newer than the schema tables.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.cache_max_size = 64
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.cache.max_size = 64
    /// ```
    Rule::new("unknown-config-key", Check::Cluster(|cluster, findings| for_each_role(cluster, findings, inspect)))
        .standing_alone()
}

pub(super) fn inspect(startup: &Startup, findings: &mut Vec<Finding>) {
    let faults =
        startup.boot.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::UnknownKey { .. }));
    for (earlier, fault) in faults.enumerate() {
        let Some(setting) = startup.stray_setting(fault) else { continue };
        let (severity, outcome) = startup.refusal(fault);
        let help =
            advice::for_stray_key(startup, fault, &setting, earlier).unwrap_or_else(|| "remove it".into());
        findings.push(setting.finding(
            severity,
            say!("{} is not a known setting: {}", setting.name(), outcome),
            help,
        ));
    }
}
