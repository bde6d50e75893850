use crate::broker::rule_engine;
use crate::deployment::BrokerNode;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// A rule's SQL has something that the broker may not read.
    ///
    /// A statement that does not parse stops the broker from starting. An early form of the broker's grammar refuses a trailing
    /// comma or `;`, `%`, `/* */`, `count(*)`, a comment at the very end, and a name such as `payload.end` or `payload._id`
    /// without double quotes. The grammar in the released brokers could not be checked, so this is a warning.
    /// [invalid-config-value](invalid-config-value.md) reports what no release reads, such as a topic without quotes or `LIKE`.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       rule_engine.rules.forward {
    ///         sql = "SELECT * FROM \"sensors/#\";"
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
    ///         sql = "SELECT * FROM \"sensors/#\""
    ///         actions = [{function = console}]
    ///       }
    /// ```
    Rule::new("doubtful-rule-sql", Check::Node(check))
        .standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    for rule in rule_engine::rules(&node.boot.config) {
        let (Some((sql, origin)), key) = (rule.sql(), rule.key("sql")) else { continue };
        let Some((doubt, setting)) = sql.doubt().and_then(|doubt| Some((doubt, node.setting(&key, origin)?)))
        else {
            continue;
        };
        let message = say!("{} may not parse, which would stop the boot: it has {}", setting.name(), doubt);
        findings.push(setting.finding(
            Severity::Warning,
            message,
            "write it without that, or try it in the dashboard's SQL test",
        ));
    }
}
