use serde_json::{Value, json};

use crate::report::Finding;
use crate::resource::{Part, same_meaning};
use crate::rules::{Check, Rule};

rule! {
    /// A Rebalance cannot be edited.
    ///
    /// It is a job that starts once. The operator's webhook refuses a change; without that webhook the change is ignored.
    ///
    /// ## Bad
    /// ```yaml
    /// kind: Rebalance
    /// spec:
    ///   instanceName: broker
    ///   rebalanceStrategy: {connEvictRate: 10}
    /// ---
    /// kind: Rebalance
    /// spec:
    ///   instanceName: broker
    ///   rebalanceStrategy: {connEvictRate: 100}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// kind: Rebalance
    /// spec:
    ///   instanceName: broker
    ///   rebalanceStrategy: {connEvictRate: 10}
    /// ---
    /// kind: Rebalance
    /// spec:
    ///   instanceName: broker
    ///   rebalanceStrategy: {connEvictRate: 10, sessEvictRate: 500}
    /// ```
    Rule::new("rebalance-changed", Check::RebalanceChange(check))
}

fn check(old: &Part, new: &Part, findings: &mut Vec<Finding>) {
    if !old.is_unknown()
        && !new.is_unknown()
        && !same_meaning(&with_defaults(old.json), &with_defaults(new.json))
    {
        findings.push(Finding::error(
            &new.field,
            "a Rebalance runs once with the settings it was made with",
            "delete it, and create a new one",
        ));
    }
}

/// The operator's own write drops zeros and blanks, which the CRD then fills in.
fn with_defaults(spec: &Value) -> Value {
    let or_default = |written: &Value, default: Value| {
        if same_meaning(written, &Value::Null) { default } else { written.clone() }
    };
    let strategy = &spec["rebalanceStrategy"];
    let numbers = [
        ("connEvictRate", 0),
        ("sessEvictRate", 500),
        ("waitTakeover", 60),
        ("waitHealthCheck", 60),
        ("absConnThreshold", 1000),
        ("absSessThreshold", 1000),
    ];
    let mut values = vec![spec["instanceName"].clone(), or_default(&spec["instanceKind"], json!("EMQX"))];
    values.extend(numbers.map(|(key, default)| or_default(&strategy[key], default.into())));
    values
        .extend(["relConnThreshold", "relSessThreshold"].map(|key| or_default(&strategy[key], json!("1.1"))));
    values.into()
}
