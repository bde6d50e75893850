use serde_json::Value;

use crate::operator::Cluster;
use crate::report::{Field, Finding};
use crate::rules::{Check, Rule};

rule! {
    /// A number that the API server stores is too large for the operator to read.
    ///
    /// The operator reads all EMQX resources as one list, which then fails. It sees no change to any cluster, and
    /// exits after its next restart. Ports, counts and probe settings have 32 bits.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec: {maxUnavailable: 9999999999}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec: {maxUnavailable: 100%}
    /// ```
    Rule::new("number-out-of-range", Check::Cluster(check)).protecting_the_operator()
        .standing_alone()
}

/// Fields of 32 bits. Others, such as `runAsUser` and quantities, have more.
const NARROW: [&str; 24] = [
    "port",
    "targetPort",
    "containerPort",
    "hostPort",
    "nodePort",
    "healthCheckNodePort",
    "replicas",
    "minAvailable",
    "maxUnavailable",
    "maxSurge",
    "revisionHistoryLimit",
    "initialDelaySeconds",
    "periodSeconds",
    "timeoutSeconds",
    "successThreshold",
    "failureThreshold",
    "connEvictRate",
    "sessEvictRate",
    "waitTakeover",
    "weight",
    "maxSkew",
    "minDomains",
    "defaultMode",
    "mode",
];

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let spec = &cluster.emqx.spec;
    // The config is the broker's to read.
    for (key, value) in spec.json.as_object().into_iter().flatten().filter(|(key, _)| *key != "config") {
        visit(key, value, &|| spec.field.key(key.clone()), findings);
    }
}

/// `field` is made only for a finding.
fn visit(key: &str, value: &Value, field: &dyn Fn() -> Field, findings: &mut Vec<Finding>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, value)| visit(key, value, &|| field().key(key.clone()), findings));
        }
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| visit("", item, &|| field().item(index, item), findings));
        }
        Value::Number(number)
            if number.as_i64().is_some_and(|it| i32::try_from(it).is_err()) && NARROW.contains(&key) =>
        {
            let message = "this does not fit in 32 bits, so the operator can read no EMQX resource at all";
            findings.push(Finding::error(&field(), message, "write a number up to 2147483647"));
        }
        _ => {}
    }
}
