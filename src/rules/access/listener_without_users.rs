use crate::broker::releases::HIDES_LISTENER_USERS;
use crate::broker::rule_engine::is_enabled;
use crate::deployment::BrokerNode;
use crate::hocon::Node;
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// A listener has a built-in user database of its own, to which no user can be added.
    ///
    /// From 5.1 neither the dashboard nor the API reaches the authenticators of a single listener, and `bootstrap_file` exists
    /// only from 5.7.2. In between, nobody can log in by such an authenticator, unless an earlier release stored the users.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.4.1
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.authentication = [{mechanism = password_based, backend = built_in_database}]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.4.1
    ///   config:
    ///     data: |
    ///       authentication = [{mechanism = password_based, backend = built_in_database}]
    /// ```
    Rule::new("listener-without-users", Check::Node(check))
.standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    if node.broker.is_in(HIDES_LISTENER_USERS) != Certainty::Always {
        return;
    }
    for (listener, chain) in
        node.boot.authentication_chains().filter_map(|(listener, chain)| Some((listener?, chain)))
    {
        let is_built_in = |entry: &&Node| {
            entry.get("backend").and_then(Node::as_str) == Some("built_in_database") && is_enabled(entry)
        };
        let (Some(entry), key) =
            (chain.elements().iter().find(is_built_in), listener.key() + ".authentication")
        else {
            continue;
        };
        if let Some(setting) = node.setting(&key, entry.origin) {
            let message = say!(
                "{} has a database to which {} can add no user, so nobody logs in by it",
                setting.name(),
                node.broker_name()
            );
            findings.push(setting.finding(
                Severity::Warning,
                message,
                "use the global `authentication`, or 5.7.2 or later with `bootstrap_file`",
            ));
        }
    }
}
