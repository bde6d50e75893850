use serde_json::{Value, json};

use crate::report::Finding;
use crate::resource::{Part, may_be_the_same, same_meaning};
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
    let (was, is) = (with_defaults(old.json), with_defaults(new.json));
    let is_readable = |spec: &Part| !spec.json.is_string() && !spec.json["rebalanceStrategy"].is_string();
    if is_readable(old)
        && is_readable(new)
        && !may_be_the_same(&Part::root(&was, old.reading), &Part::root(&is, new.reading))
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
