use crate::broker::releases::{BEFORE_NEW_API_KEY_HASHES, REHASHES_API_KEYS};
use crate::deployment::Cluster;
use crate::report::{Certainty, Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// An upgrade to EMQX 6.3.0 can stall, because the old pods refuse the operator's API key.
    ///
    /// The first 6.3.0 core stores the bootstrap API keys with a hash that older nodes cannot check. Those nodes then answer
    /// the operator with 401. EMQX 6.3.1 keeps the stored hash, and a new cluster is not affected. This rests on a report
    /// and on release notes, so it is a warning.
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
    Rule::new("upgrade-locks-operator-out", Check::Change(check))
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    if old.broker().is_in(BEFORE_NEW_API_KEY_HASHES).and(new.broker().is_in(REHASHES_API_KEYS))
        == Certainty::Always
    {
        let message = say!(
            "{} stores the API keys with a hash that the running {} cannot check, so the operator is locked out and the roll-out can stall",
            new.broker(),
            old.broker()
        );
        findings.push(Finding::warning(&new.emqx.image.field, message, "upgrade to 6.3.1 or later instead"));
    }
}
