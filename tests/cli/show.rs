//! The Services that `show` lists under each operator release.

use serde_json::{Value, json};

use crate::piped;

/// Each port as `service name`.
fn ports(operator: &str, mut spec: Value) -> Vec<String> {
    spec["image"] = "emqx/emqx-enterprise:5.8.9".into();
    let resource = json!({"apiVersion": "apps.emqx.io/v2beta1", "kind": "EMQX", "metadata": {"name": "a"}, "spec": spec});
    let run = piped(&format!("show - --format json --operator-version {operator}"), resource.to_string());
    let shown: Value = serde_json::from_str(&run.stdout).unwrap();
    let ports = shown["resources"][0]["servicePorts"].as_array().unwrap();
    ports.iter().map(|port| ["service", "name"].map(|key| port[key].as_str().unwrap()).join(" ")).collect()
}

fn config(text: &str) -> Value {
    json!({"config": {"data": text}})
}

#[test]
fn a_transport_that_the_operator_cannot_read_twice_has_no_ports() {
    let text = "listeners.tcp.more { bind = 1884, tcp_options.send_timeout = 60s }\n";
    let others = [
        "a-listeners ssl-default",
        "a-listeners ws-default",
        "a-listeners wss-default",
        "a-dashboard dashboard",
    ];
    assert_eq!(ports("2.2.6", config(text)), others);
    assert_eq!(ports("2.2.18", config(text)), others);
    let more = "a-listeners tcp-more".to_owned();
    assert!(ports("2.2.19", config(text)).contains(&more));
    assert!(ports("2.2.18", config(&text.replace("60s", "\"60s\""))).contains(&more));

    let mut listed = config(text);
    listed["listenersServiceTemplate"]["spec"]["ports"] = json!([{"name": "mqtt", "port": 1883}]);
    assert_eq!(ports("2.2.18", listed), [&["a-listeners mqtt"], &others[..]].concat());
}

#[test]
fn a_print_that_the_operator_cannot_read_leaves_the_default_ports() {
    let text = "listeners.tcp.more { bind = 1884, mountpoint = eu.prod }\n";
    let defaults = ["tcp", "ssl", "ws", "wss"].map(|transport| format!("a-listeners {transport}-default"));
    assert_eq!(ports("2.2.18", config(text)), defaults);
}

#[test]
fn a_template_names_its_service_up_to_operator_2_2_0() {
    let spec = json!({"dashboardServiceTemplate": {"metadata": {"name": "console"}}});
    let early = ports("2.2.0", spec.clone());
    assert_eq!((&*early[0], &*early[4]), ("a-listeners ssl-default", "console dashboard"));
    assert_eq!(ports("2.2.1", spec)[4], "a-dashboard dashboard");
}

#[test]
fn the_dashboard_service_follows_variables_where_the_operator_asks_the_broker() {
    let variable = json!({"name": "EMQX_DASHBOARD__LISTENERS__HTTPS__BIND", "value": "18084"});
    let spec = json!({"coreTemplate": {"spec": {"env": [variable]}}});
    assert_eq!(ports("2.3.0", spec.clone())[4..], ["a-dashboard dashboard", "a-dashboard dashboard-https"]);
    assert_eq!(ports("2.2.18", spec)[4..], ["a-dashboard dashboard"]);
}

#[test]
fn a_config_that_does_not_parse_has_no_port_for_https() {
    assert_eq!(ports("2.3.0", config("mqtt { max_inflight = 64, }")), ["a-dashboard dashboard"]);
}
