use crate::operator::{Cluster, releases};
use crate::report::{Finding, Severity};
use crate::resource::{Part, may_be_the_same};
use crate::rules::{Check, Rule};

rule! {
    /// A change to `bootstrapAPIKeys` is silently ignored.
    ///
    /// The operator writes the key file's Secret once. A rotated or removed key stays valid, and a new one never works.
    /// Where only references to Secrets change, the keys behind them may be the same, so that is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   bootstrapAPIKeys: [{key: exporter, secret: first-example}]
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   bootstrapAPIKeys: [{key: exporter, secret: second-example}]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.6
    ///   bootstrapAPIKeys: [{key: exporter, secret: first-example}]
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   bootstrapAPIKeys: [{key: exporter, secret: first-example}]
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/pull/615>
    Rule::new("api-keys-changed", Check::Change(check)).on(releases::BEFORE_3)
}

/// Comparing in any order is quadratic; no cluster has this many keys.
const MOST_COMPARED: usize = 100;

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    let [before, after] = [old, new].map(|cluster| cluster.emqx.spec.get("bootstrapAPIKeys"));
    if may_be_the_same(&before, &after) {
        return;
    }
    let only_in = |list: &Part<'_>, other: &Part<'_>| -> Vec<bool> {
        let others = other.items();
        let is_shared =
            |entry: &Part| others.iter().take(MOST_COMPARED).any(|other| may_be_the_same(entry, other));
        list.items().iter().take(MOST_COMPARED).filter(|entry| !is_shared(entry)).map(is_literal).collect()
    };
    let (removed, added) = (only_in(&before, &after), only_in(&after, &before));
    if removed.is_empty() && added.is_empty() {
        return;
    }
    let may_be_the_same_keys =
        removed.len() == added.len() && !(removed.contains(&true) && added.contains(&true));
    // A reference to a Secret that is not there blocks the operator until it is taken out.
    let may_be_a_cure = added.is_empty() && !removed.contains(&true);
    findings.push(Finding::new(
        if may_be_the_same_keys || may_be_a_cure { Severity::Warning } else { Severity::Error },
        &after.field,
        "the operator writes the API keys once, so the old keys stay valid and new ones never work",
        "leave the list as it was, and manage keys through the dashboard or its API",
    ));
}

fn is_literal(entry: &Part) -> bool {
    !entry.has("secretRef") && entry.has("key") && entry.has("secret")
}
