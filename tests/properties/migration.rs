//! A config that becomes `config.roots` says the same to the broker, and keeps its comments.

use emqx_policy::unstable::hocon::{Dialect, Options, Route, parse};
use emqx_policy::unstable::{Version, effective_config, migrate_file};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::seeded;

/// The broker takes any tree there, so it stays in the effective config.
const FREE: &str = "rule_engine.rules.a.metadata";

const KEYS: &[&str] =
    &["a", "b", "a.b", "b.c.a", "on", "y", "\"a.b\"", "\"1\"", "\"a: b\"", "\"~\"", "\"#\""];
/// What YAML would retype, fold or cut.
const WORDS: &[&str] = &[
    "1",
    "-7",
    "1.5",
    "2.0",
    "0.25",
    "true",
    "null",
    "on",
    "off",
    "No",
    "10MB",
    "30s",
    "80%",
    "a.b-c",
    "emqx@host",
    "\"1.10\"",
    "\"007\"",
    "\"0x1F\"",
    "\"1e3\"",
    "\"1_000\"",
    "\"~\"",
    "\"\"",
    "\" a \"",
    "\"a: b #c\"",
    "\"0.0.0.0:1883\"",
    "\"${topic}\"",
    "\"- a\"",
    "\"*a\"",
    "\"it's \\\"so\\\"\"",
    "\"a\\nb\"",
    "\"a\\n\\n\"",
    "\"\\n a\"",
    "\"a\\tb\\r\\n\"",
    "\"2024-01-01\"",
    "\"é\u{a0}温\"",
    "\"\"\"a\n  # b\n\n c\n\"\"\"",
    "\"a\" \"b\"",
    "${base}",
    "${tree}",
    "${tree} {c = 3}",
];
/// Settings that the schema gives a second spelling.
const REAL: &[&str] = &[
    "authorization.sources.1 { type = built_in_database }",
    "authorization.sources.2 { type = file, path = \"/a\" }\nauthorization.sources.1.type = built_in_database",
    "authorization.sources = [{ type = built_in_database }]",
    "authentication { mechanism = password_based, backend = built_in_database }",
    "listeners.tcp.default { enabled = false, bind = \":1884\" }",
    "mqtt.max_packet_size = 1MB",
    "zones { \"1\" { mqtt.max_inflight = 1 } }",
];

/// `@@` stands for a comment.
fn gap() -> impl Strategy<Value = &'static str> {
    select(&["\n", "\n", "\n\n", " # @@\n", " // @@\n", "\n# @@\n", "\n\n  ## @@\n\n"][..])
}

fn fields(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let field = (select(KEYS), value, gap()).prop_map(|(key, value, gap)| format!("{key} = {value}{gap}"));
    (gap(), prop::collection::vec(field, 0..4))
        .prop_map(|(gap, fields)| format!("{{{gap}{}}}", fields.concat()))
}

fn config() -> impl Strategy<Value = String> {
    let value = select(WORDS).prop_map(String::from).prop_recursive(3, 16, 3, |inner| {
        let element = (gap(), inner.clone()).prop_map(|(gap, value)| format!("{gap}{value}"));
        let list = (prop::collection::vec(element, 0..3), gap());
        prop_oneof![fields(inner), list.prop_map(|(elements, gap)| format!("[{}{gap}]", elements.join(",")))]
    });
    let statement = prop_oneof![
        3 => fields(value).prop_map(|block| format!("{FREE} {block}")),
        1 => select(REAL).prop_map(String::from),
    ];
    prop::collection::vec((statement, gap()), 1..4).prop_map(|statements| {
        let text: String = statements.into_iter().map(|(statement, gap)| statement + gap).collect();
        let numbered =
            text.split("@@").enumerate().map(|(at, part)| format!("<{at}>{part}")).collect::<String>();
        format!(
            "base = word\ntree {{ a = 1 }}\ndashboard.listeners.http.bind = 18083\n{}",
            &numbered["<0>".len()..]
        )
    })
}

fn manifest(api: &str, text: &str) -> String {
    let block: String = text.lines().map(|line| format!("      {line}\n")).collect();
    let spec = format!("spec:\n  image: emqx/emqx:6.2.2\n  config:\n    data: |\n{block}");
    format!("apiVersion: apps.emqx.io/{api}\nkind: EMQX\nmetadata: {{name: broker}}\n{spec}")
}

/// JSON has one kind of number.
fn with_floats(json: Value) -> Value {
    match json {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(with_floats).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other,
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_brokers_effective_config_is_the_same_before_and_after(text in config()) {
        let options = Options::new(Dialect::of(Version::parse("6.2.2").unwrap()), Route::File);
        prop_assume!(parse(&text, options).is_ok());
        let old = manifest("v2", &text);
        let new = migrate_file(&old, "v3beta1").unwrap();
        let effective = |file: &str| effective_config(file).map(with_floats);
        prop_assert!(effective(&old).is_some());
        prop_assert_eq!(effective(&old), effective(&new), "{}", new);

        // Once more by another YAML parser, and through the text that the operator makes of each root.
        let roots = serde_norway::from_str::<Value>(&new).unwrap()["spec"]["config"]["roots"].take();
        let printed: String = roots.as_object().unwrap().iter().map(|(key, value)| format!("{key:?} = {value}\n")).collect();
        prop_assert_eq!(effective(&old), effective(&manifest("v2", &printed)), "{}", new);

        for comment in (1..).map(|at| format!("<{at}>")).take_while(|comment| text.contains(comment)) {
            prop_assert_eq!(new.matches(&format!("# {comment}")).count(), 1, "{} in:\n{}", comment, new);
        }
        prop_assert_eq!(migrate_file(&new, "v3beta1"), Some(new));
    }
}
