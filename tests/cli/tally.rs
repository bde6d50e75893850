//! The summary by rule and namespace.

use serde_json::{Value, json};

use crate::piped;

/// As `kubectl get emqx -A` gives them.
fn list(resources: &[(&str, &str, &Value)]) -> String {
    let item = |&(namespace, name, spec): &(&str, &str, &Value)| {
        let mut spec = spec.clone();
        spec["image"] = "emqx/emqx-enterprise:5.8.9".into();
        let metadata = json!({"namespace": namespace, "name": name, "uid": "1", "resourceVersion": "7"});
        json!({"apiVersion": "apps.emqx.io/v2beta1", "kind": "EMQX", "metadata": metadata, "spec": spec, "status": {}})
    };
    json!({"apiVersion": "v1", "kind": "List", "items": resources.iter().map(item).collect::<Value>()})
        .to_string()
}

fn misspelt() -> Value {
    json!({"config": {"data": "mqtt.max_inflite = 1\nmqtt.max_topic_levls = 1"}})
}

const TABLES: &str = "\
RULE                   LEVEL    RESOURCES  NAMESPACES
unknown-config-key     error    3          factory (2), fleet (1)
template-without-spec  error    1          fleet (1)
replica-count          warning  1          lab (1)

NAMESPACE  RESOURCES  DENIED  ONLY WARNED
factory    2          2       0
fleet      3          2       0
lab        1          0       1

Checked 6 resources: 7 errors, 1 warning.
";

#[test]
fn a_cluster_ends_with_its_resources_counted_by_rule_and_namespace() {
    let cluster = list(&[
        ("lab", "paused", &json!({"coreTemplate": {"spec": {"replicas": 0}}})),
        ("fleet", "a", &misspelt()),
        ("fleet", "b", &json!({"replicantTemplate": {}})),
        ("fleet", "sound", &json!({})),
        ("factory", "a", &misspelt()),
        ("factory", "b", &misspelt()),
    ]);
    let (alone, whole) = (piped("check - --format summary", &cluster), piped("check -", &cluster));
    assert_eq!((alone.code, alone.stdout.as_str()), (1, TABLES));
    assert!(whole.stdout.starts_with("warning[") && whole.stdout.ends_with(TABLES), "{}", whole.stdout);
}

#[test]
fn one_namespace_or_no_finding_gets_the_tables_only_on_request() {
    for cluster in
        [list(&[("fleet", "a", &misspelt())]), list(&[("fleet", "a", &json!({})), ("lab", "a", &json!({}))])]
    {
        assert!(!piped("check -", &cluster).stdout.contains("NAMESPACE"));
        assert!(piped("check - --format summary", &cluster).stdout.contains("\nfleet      1 "));
    }
}

#[test]
fn a_namespace_cannot_steer_the_terminal() {
    let printed = piped("check - --format summary", list(&[("a\u{1b}[2J\nb", "a", &misspelt())])).stdout;
    assert!(
        printed.contains("unknown-config-key") && !printed.contains('\u{1b}') && !printed.contains("\nb"),
        "{printed}"
    );
}
