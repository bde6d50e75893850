use crate::broker::rule_engine::{self, EVENT_PREFIX, events, has_event};
use crate::deployment::BrokerNode;
use crate::report::{Certainty, Finding, Shown, say, text};
use crate::rules::setting::MOST_SUGGESTIONS;
use crate::rules::{Check, Rule};

rule! {
    /// A rule selects from an event that the broker does not have.
    ///
    /// The broker takes such a name for an ordinary topic, on which nothing is published. The rule never fires, and nothing
    /// is logged. Names with a second level, such as `$events/client/connected`, and the wildcards `+` and `#` work from 5.10.
    /// This is only a warning if the image may hold a release that is newer than the policy knows.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       rule_engine.rules.forward {
    ///         sql = "SELECT * FROM \"$events/client_disconected\""
    ///         actions = [{function = console}]
    ///       }
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       rule_engine.rules.forward {
    ///         sql = "SELECT * FROM \"$events/client_disconnected\""
    ///         actions = [{function = console}]
    ///       }
    /// ```
    Rule::new("unknown-event", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let first = findings.len();
    for rule in rule_engine::rules(&node.boot.config).filter(|rule| rule.is_enabled()) {
        let (Some((sql, origin)), key) = (rule.sql(), rule.key("sql")) else { continue };
        let named = sql.topics().filter_map(|topic| topic.strip_prefix(EVENT_PREFIX));
        for event in named.filter(|event| has_event(event, &node.broker) == Certainty::Never) {
            let Some(setting) = node.setting(&key, origin) else { break };
            let candidates = events(&node.broker).filter(|_| findings.len() - first < MOST_SUGGESTIONS);
            let help = match text::nearest(event, candidates) {
                Some(nearest) => say!("did you mean `{}{}`?", EVENT_PREFIX, nearest),
                None => say!("name one of its events, such as `{}client_connected`", EVENT_PREFIX),
            };
            let message = say!(
                "{} selects from `{}{}`, which is no event of {}, so the rule never fires for it",
                setting.name(),
                EVENT_PREFIX,
                Shown::reference(event),
                node.broker_name()
            );
            findings.push(setting.about_word(event).finding(node.unless_image_may_differ(), message, help));
        }
    }
}
