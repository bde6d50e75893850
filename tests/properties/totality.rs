//! No input panics, every span lies inside its text, and every verdict is well formed.

use proptest::prelude::*;
use proptest::sample::select;

use crate::{inputs, invariants};

const NAMES: &[&str] = &[
    "EMQX_MQTT",
    "EMQX_MQTT__MAX_INFLIGHT",
    "EMQX_LISTENERS__TCP__DEFAULT__BIND",
    "EMQX_LISTENERS__TCP__1",
    "EMQX_AUTHENTICATION__1__MECHANISM",
    "EMQX_AUTHORIZATION__SOURCES__0",
    "EMQX_DASHBOARD__LISTENERS",
    "EMQX_NODE__COOKIE",
    "EMQX____",
];

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_config_text_gets_an_answer(text in inputs::config_text(), releases in inputs::releases()) {
        invariants::config_text(&text, releases);
    }

    #[test]
    fn any_variable_gets_an_answer(name in select(NAMES), value in inputs::tokens(), releases in inputs::releases()) {
        invariants::environment(&format!("{name}={value}"), releases);
    }

    #[test]
    fn any_file_gets_an_answer(text in inputs::spoilt(inputs::manifest_text())) {
        invariants::manifest(&text);
    }

    #[test]
    fn any_request_gets_an_answer(payload in inputs::spoilt_payload()) {
        invariants::payload(&payload);
    }
}
