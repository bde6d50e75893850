use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, Severity};
use crate::resource::ApiKey;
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
    let (Some(before), Some(after)) = (old.emqx.api_keys(), new.emqx.api_keys()) else { return };
    // For each entry that the other list lacks, whether the manifest holds its key.
    let only_in = |list: &[ApiKey], other: &[ApiKey]| -> Vec<bool> {
        let is_shared =
            |entry: &ApiKey| other.iter().take(MOST_COMPARED).any(|other| entry.may_be_the_same_as(other));
        list.iter().take(MOST_COMPARED).filter(|entry| !is_shared(entry)).map(ApiKey::is_literal).collect()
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
        &new.emqx.api_keys_field(),
        "the operator writes the API keys once, so the old keys stay valid and new ones never work",
        "leave the list as it was, and manage keys through the dashboard or its API",
    ));
}
