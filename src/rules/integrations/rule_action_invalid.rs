use crate::broker::rule_engine::{self, Target};
use crate::deployment::BrokerNode;
use crate::hocon::Node;
use crate::report::{Certainty, Finding, Shown, say, text};
use crate::rules::setting::MOST_SUGGESTIONS;
use crate::rules::{Check, Rule};

rule! {
    /// A rule's action has a form that stops the broker as it starts.
    ///
    /// An action is either `"TYPE:NAME"`, such as `"http:store"`, or an object whose `function` is `republish`, `console`
    /// or a plugin's `module:function`. The config check lets any text through. The rule engine then fails on it, even in a
    /// rule that is turned off.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       rule_engine.rules.forward {
    ///         sql = "SELECT * FROM \"sensors/#\""
    ///         actions = [console]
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
    Rule::new("rule-action-invalid", Check::Node(check))
        .standing_alone()
}

const FUNCTIONS: [&str; 2] = ["republish", "console"];

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let first = findings.len();
    for rule in rule_engine::rules(&node.boot.config) {
        for (key, action) in rule.actions() {
            let suggests = findings.len() - first < MOST_SUGGESTIONS;
            findings.extend(of_name(node, &key, action).or_else(|| of_function(node, key, action, suggests)));
        }
    }
}

fn of_name(node: &BrokerNode, key: &str, action: &Node) -> Option<Finding> {
    let written = action.as_str()?;
    let certainty = Target::read(written, &node.broker).err()?;
    let help = match FUNCTIONS.into_iter().find(|function| *function == written) {
        Some(function) => say!("write `{{function = {}}}`", function),
        None => "write the action's type, a colon and its name, as in \"http:store\"".into(),
    };
    let (setting, verb) =
        (node.setting(key, action.origin)?, if certainty == Certainty::Always { "will" } else { "may" });
    let message = say!(
        "{} is `{}`, which is not of the form `TYPE:NAME`: {} {} fail to start",
        setting.name(),
        Shown::reference(written),
        node.broker_name(),
        verb
    );
    Some(setting.finding(certainty.severity()?, message, help))
}

fn of_function(node: &BrokerNode, key: String, action: &Node, suggests: bool) -> Option<Finding> {
    let function = action.get("function")?;
    let name = function.as_str().filter(|name| !FUNCTIONS.contains(name) && !name.contains(':'))?;
    let key = key + ".function";
    let setting = node.setting(&key, function.origin)?;
    let help = match text::nearest(name, FUNCTIONS.into_iter().filter(|_| suggests)) {
        Some(nearest) => say!("did you mean `{}`?", nearest),
        None => "write `republish`, `console`, or a plugin's `module:function`".into(),
    };
    let message = say!(
        "{} is `{}`, which is no function of {}, and an unknown one stops the boot",
        setting.name(),
        Shown::reference(name),
        node.broker_name()
    );
    Some(setting.finding(node.unless_image_may_differ(), message, help))
}
