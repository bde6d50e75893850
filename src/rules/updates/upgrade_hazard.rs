use crate::broker::releases::{self, Upgrade};
use crate::deployment::Cluster;
use crate::report::{Certainty, Finding, say};
use crate::rules::volumes::enabling_switch;
use crate::rules::{Check, Rule};

rule! {
    /// This step from one EMQX release to another is known to stall or to lose data.
    ///
    /// | From | To | What happens |
    /// | --- | --- | --- |
    /// | 5.0 to 5.3 | 5.10 and later | There is no rolling upgrade, since the old routing table is gone |
    /// | 5.4 to 5.7 | 6 | The vendor lists no such rolling upgrade |
    /// | 5 | 6 | Durable sessions, if they are on, are lost with their messages |
    /// | 6.1.0 | 6.2.0 | The new cores do not open the databases of the message queues, and the roll-out stalls |
    /// | before 6.3 | 6.3.0 | The old pods refuse the operator's API key, and the roll-out can stall |
    ///
    /// These rest on release notes and on reports, so each is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.2.2
    ///   config: {data: license.key = evaluation}
    /// ---
    /// spec:
    ///   image: emqx/emqx:6.3.0
    ///   config: {data: license.key = evaluation}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.2.2
    ///   config: {data: license.key = evaluation}
    /// ---
    /// spec:
    ///   image: emqx/emqx:6.3.1
    ///   config: {data: license.key = evaluation}
    /// ```
    Rule::new("upgrade-hazard", Check::Change(check))
}

/// Each upgrade, what comes of it, and the help.
const HAZARDS: [(Upgrade, &str, &str); 5] = [
    (
        releases::LOSES_ROUTING_TABLE,
        "old and new nodes cannot run together",
        "upgrade to 5.9 first, and then stop all nodes at once",
    ),
    (releases::SKIPS_5_8, "no rolling upgrade is supported", "upgrade to 5.8, 5.9 or 5.10 first"),
    (
        releases::LOSES_DURABLE_SESSIONS,
        "what `durable_sessions` has stored is lost",
        "plan for clients to start new sessions, or make a new cluster",
    ),
    (
        releases::LEAVES_QUEUES_CLOSED,
        "the new cores do not open the databases of the message queues, and the roll-out stalls",
        "choose a later patch release",
    ),
    (
        releases::REHASHES_API_KEYS,
        "the old pods refuse the operator's API key, and the roll-out can stall",
        "upgrade to 6.3.1 or later instead",
    ),
];

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    for (upgrade @ (from, to), outcome, help) in HAZARDS {
        let applies = old.broker().is_in(from).and(new.broker().is_in(to)) == Certainty::Always
            && (upgrade != releases::LOSES_DURABLE_SESSIONS
                || old.cores().config().and_then(enabling_switch).is_some());
        if applies {
            let message = say!("in an upgrade from {} to {}, {}", old.broker(), new.broker(), outcome);
            findings.push(Finding::warning(&new.emqx.image.field, message, help).about_fault(outcome));
        }
    }
}
