//! `explain KEY`.

use crate::piped;

#[test]
fn a_key_or_a_variable_gets_its_facts() {
    for (arguments, facts) in [
        (
            "mqtt.max_inflight",
            &["an integer from 1 to 65535", "Default   32\n", "EMQX_MQTT__MAX_INFLIGHT"][..],
        ),
        ("EMQX_LOG__CONSOLE__LEVEL", &["log.console.level\n", "debug, info", "\"warning\""]),
        ("EMQX_NODE_NAME", &["node.name\n"]),
        ("EMQX_HOST", &["the image's scripts"]),
        ("listeners.tcp.<name>", &["\nKeys\n", "  max_connections "]),
        ("authentication.1.backend", &["mysql", "built_in_database"]),
        ("durable_sessions.enable --broker-version 5.6.1", &["has no such key", "EMQX 5.7.2 and later"]),
        ("cluster.mcast", &["Releases  EMQX "]),
        ("broker.shared_subscription_strategy", &["set `mqtt.shared_subscription_strategy` instead"]),
    ] {
        let run = piped(&format!("explain {arguments}"), "");
        assert!(
            run.code == 0 && facts.iter().all(|fact| run.stdout.contains(fact)),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn an_unknown_one_gets_what_was_meant_in_its_own_spelling() {
    for (name, advice) in [
        ("mqtt.max_inflite", "did you mean `mqtt.max_inflight`?"),
        ("EMQX_DASHBOARD_DEFAULT_PASSWORD", "did you mean `EMQX_DASHBOARD__DEFAULT_PASSWORD`?"),
        ("EMQX_ACL_NOMATCH", "use `authorization.no_match`"),
        ("unknown-feild", "did you mean `unknown-field`?"),
    ] {
        let run = piped(&format!("explain {name}"), "");
        assert!(run.code == 2 && run.stderr.contains(advice), "{}", run.stderr);
    }
}
