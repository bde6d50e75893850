//! Generators. They start from the rules' fixtures and from real tokens, since noise alone never gets past a parser.

use std::sync::LazyLock;

use emqx_policy::unstable::rule_entries;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::case;
use crate::invariants::Releases;

/// Every fixture as a module's payload, with its own rule turned on.
pub static PAYLOADS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let mut payloads = Vec::new();
    for rule in rule_entries() {
        for case in case::cases_of(rule.name) {
            let mut settings = case.settings();
            if rule.is_opt_in {
                settings["rules"][rule.name] = "error".into();
            }
            payloads.push(
                json!({"request": case::request(&case.object(), case.old().as_ref()), "settings": settings}),
            );
        }
    }
    payloads
});

const TOKENS: &[&str] = &[
    "a",
    "b",
    "a.b",
    "a.1",
    "mqtt",
    "listeners.tcp.default",
    "bind",
    "node",
    "password",
    "=",
    " = ",
    ":",
    "{",
    "}",
    "[",
    "]",
    ",",
    ".",
    " ",
    "\n",
    "\n",
    "\r\n",
    "\t",
    "\"",
    "\"x\"",
    "\"\"\"",
    "\"\"\"~\n",
    "\\",
    "\\u00e9",
    "'",
    "`",
    "#",
    "//",
    "/*",
    "${a}",
    "${?b}",
    "${",
    "1",
    "-1",
    "0.5",
    "1e999",
    "99999999999999999999",
    "10MB",
    "90s",
    "true",
    "null",
    "off",
    "include \"f\"",
    "required(\"f\")",
    "+=",
    "@",
    "é",
    "\u{a0}",
    "\u{feff}",
    "\u{2028}",
    "\0",
];

pub fn releases() -> impl Strategy<Value = Releases> {
    any::<u8>().prop_map(Releases)
}

pub fn tokens() -> impl Strategy<Value = String> {
    prop::collection::vec(select(TOKENS), 0..12).prop_map(|tokens| tokens.concat())
}

pub fn fixture() -> impl Strategy<Value = Value> {
    any::<Index>().prop_map(|index| index.get(&PAYLOADS).clone())
}

/// A text with a few tokens put in somewhere.
pub fn spoilt(text: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (text, any::<Index>(), prop::collection::vec(select(TOKENS), 0..3)).prop_map(|(mut text, at, tokens)| {
        text.insert_str(text.floor_char_boundary(at.index(text.len() + 1)), &tokens.concat());
        text
    })
}

pub fn config_text() -> impl Strategy<Value = String> {
    let of_fixture = fixture().prop_filter_map("it has no config", |payload| {
        payload["request"]["object"]["spec"]["config"]["data"].as_str().map(String::from)
    });
    prop_oneof![tokens(), spoilt(of_fixture)]
}

pub fn manifest_text() -> impl Strategy<Value = String> {
    prop_oneof![fixture(), spoilt_payload()]
        .prop_map(|payload| serde_norway::to_string(&payload["request"]["object"]).unwrap())
}

fn odd_value() -> impl Strategy<Value = Value> {
    let constants = json!([null, true, 0, -1, 65536, i64::MAX, i64::MIN, u64::MAX, 0.5, "", [], {}, [null], [{}], {"": {}}]);
    prop_oneof![select(constants.as_array().unwrap().clone()), tokens().prop_map(Value::from)]
}

/// A fixture in which one value, at any depth, is replaced by one that may be of any type.
pub fn spoilt_payload() -> impl Strategy<Value = Value> {
    (fixture(), any::<Index>(), odd_value(), any::<bool>()).prop_map(|(mut payload, at, value, mutate)| {
        payload["settings"]["mutate"] = mutate.into();
        let mut pointers = Vec::new();
        for side in ["/request/object", "/request/oldObject"] {
            payload
                .pointer(side)
                .into_iter()
                .for_each(|object| collect_pointers(object, side.into(), &mut pointers));
        }
        *payload.pointer_mut(at.get::<String>(&pointers)).unwrap() = value;
        payload
    })
}

fn collect_pointers(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    for (key, field) in value.as_object().into_iter().flatten() {
        collect_pointers(field, format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), pointers);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect_pointers(item, format!("{pointer}/{index}"), pointers);
    }
    pointers.push(pointer);
}

/// Lines that each set a key of their own: sound ones, and ones that some rule reports or mends.
pub const SETTINGS: &[&str] = &[
    "mqtt.max_inflight = 64",
    "mqtt.max_packet_size = 4MB",
    "mqtt.keepalive_multiplier = 2.0",
    "mqtt.max_qos_allowed = 7",
    "mqtt.max_inflite = 1",
    "log.console.level   =   info // kept as it is",
    "listeners.tcp.default.enable = false",
    "listeners.tcp.lan.bind = 1884",
    "listeners.tcp.Wide_Area.bind = 1885",
    "listeners.ws.internal.max_connections = 10",
    "listeners.ssl.default.ssl_options.certfile = \"/absent/tls.crt\"",
    "gateway.stomp.listeners.tcp.default.bind = 61613",
    "dashboard.listeners.http.bind = 18084",
    "cluster.discovery_strategy = k8s",
    "sysmon.os.cpu_high_watermark = 80%",
    "authorization { no_match = deny }",
    "unknown_root.a = \"é\"",
];
