//! No value of a sensitive field or variable appears in any output, whole or in pieces, however it is written.

use std::sync::LazyLock;

use emqx_policy::{Settings, unstable};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::inputs;
use crate::invariants::{Releases, admit};

/// Every piece of a secret has this in it, and no message does.
pub const MARK: &str = "zq9";

/// The setting that turns on the rules that are off by default.
pub static GUARDRAILS: LazyLock<Value> = LazyLock::new(|| {
    unstable::rule_entries().iter().filter(|rule| rule.is_opt_in).map(|rule| (rule.name, "error")).collect()
});

/// Each has `%` where the secret goes.
pub const CONFIGS: &[&str] = &[
    "dashboard.default_password = %",
    "dashboard { default_password: % }",
    "dashboard.default_pasword = %",
    "node.cookie = %",
    "license.key = %",
    "listeners.ssl.default.ssl_options.password = %",
    "listeners.tcp.default { password = % }",
    "authentication = [{ mechanism = jwt, use_jwks = false, algorithm = hmac-based, secret = % }]",
    "authentication = [{\n  mechanism = password_based\n  backend = mysql\n  password = %\n}]",
    "authentication = [{\n  mechanism = password_based, backend = http, method = post, url = \"http://a\"\n  body.token = %\n}]",
    "connectors.mqtt.upstream {\n  server = \"a:1883\"\n  password = %\n}",
    "connectors.http.hook {\n  url = \"http://a\"\n  headers.authorization = %\n}",
];

pub const VARIABLES: &[&str] = &[
    "EMQX_DASHBOARD__DEFAULT_PASSWORD",
    "EMQX_DASHBOARD_DEFAULT_PASSWORD",
    "EMQX_NODE__COOKIE",
    "EMQX_NODE_COOKIE",
    "EMQX_LICENSE__KEY",
    "EMQX_AUTHENTICATION__1__PASSWORD",
    "EMQX_LISTENERS__SSL__DEFAULT__SSL_OPTIONS__PASSWORD",
    "DATABASE_PASSWORD",
];

/// Pieces parted by what would make a parser take the next piece for a key, a block or a substitution.
pub fn secret() -> impl Strategy<Value = String> {
    let joints = [
        "", " ", ",", "=", ":", ".", "#", "//", "@", "$", "${", "$(", ")", "{", "}", "[", "]", "\"", "\\",
        ".1", "é",
    ];
    let piece = (select(joints.to_vec()), select(joints.to_vec()))
        .prop_map(|(before, after)| format!("{before}{MARK}x{after}"));
    prop::collection::vec(piece, 1..4).prop_map(|pieces| pieces.concat())
}

/// Everything that any host may show, with every rule on.
fn output(object: &Value, old: Option<&Value>, releases: Releases) -> String {
    let settings = json!({"operatorVersion": releases.operator().0, "mutate": true, "rules": *GUARDRAILS});
    let settings = Settings::from_json(&settings).unwrap();
    let verdict = admit(object, old, &settings);
    let fixes = unstable::fix(object, old, &settings).1;
    json!([verdict.denial(), verdict.warnings(), verdict.findings, fixes]).to_string().to_lowercase()
}

/// On creation, and on an update that brings the secret in or takes it out.
fn assert_hidden(with: &Value, releases: Releases) -> Result<(), TestCaseError> {
    let without = releases.resource("", &[]);
    for (object, old) in [(with, None), (with, Some(&without)), (&without, Some(with))] {
        let output = output(object, old, releases);
        prop_assert!(!output.contains(MARK), "{output}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn in_the_config(config in select(CONFIGS), secret in secret(), quote in select(&["", "\"", "'", "\"\"\""][..]), releases in inputs::releases()) {
        let text = config.replace('%', &format!("{quote}{secret}{quote}")) + "\n";
        assert_hidden(&releases.resource(&text, &[]), releases)?;
    }

    #[test]
    fn in_a_variable(name in select(VARIABLES), secret in secret(), releases in inputs::releases()) {
        assert_hidden(&releases.resource("", &[(name, &secret)]), releases)?;
    }

    #[test]
    fn in_an_api_key(secret in secret(), has_key in any::<bool>(), releases in inputs::releases()) {
        let mut object = releases.resource("", &[]);
        object["spec"]["bootstrapAPIKeys"] = json!([{"key": has_key.then_some(&secret), "secret": secret}]);
        assert_hidden(&object, releases)?;
    }
}
