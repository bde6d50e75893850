use super::startup::{MOST_SUGGESTIONS, Startup, for_each_role};
use crate::broker::{Expected, FaultKind, remedy};
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// A setting has a value that the broker refuses.
    ///
    /// Sizes are `KB`, `MB` or `GB`, never `Mi`; switches are `true` or `false`, never `on`; words are
    /// case-sensitive. The help lists what the setting takes. The value itself is never repeated, since it
    /// may be a secret.
    ///
    /// This is a warning if only some of the releases that the image may hold refuse the value, or if the
    /// image may be newer than the schema tables.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = 4Mi
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = 4MB
    /// ```
    Rule::new("invalid-config-value", Check::Cluster(|cluster, findings| for_each_role(cluster, findings, inspect)))
        .standing_alone()
}

pub(super) fn inspect(startup: &Startup, findings: &mut Vec<Finding>) {
    let mut earlier = 0;
    for fault in &startup.boot.faults {
        let FaultKind::Invalid { expected, written } = &fault.kind else { continue };
        let Some(setting) = startup.setting(&fault.key, fault.origin) else { continue };
        let (severity, outcome) = startup.refusal(fault);
        let problem =
            if matches!(expected, Expected::Name) { "is not a valid name" } else { "has an invalid value" };
        let help = remedy(fault, expected, written.as_deref(), earlier < MOST_SUGGESTIONS);
        findings.push(setting.finding(severity, say!("{} {}: {}", setting.name(), problem, outcome), help));
        earlier += 1;
    }
}
