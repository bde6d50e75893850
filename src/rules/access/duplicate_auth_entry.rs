use crate::deployment::BrokerNode;
use crate::hocon::Node;
use crate::report::{Finding, Severity, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// Two authenticators, or two authorization sources, are of the same kind.
    ///
    /// The config check does not notice, but a chain holds one authenticator for each mechanism and
    /// backend: the second is never created. Two sources of one `type` stop the authorization service from
    /// starting. A second authenticator that is disabled anyway is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.sources = [
    ///         {type = http, method = post, url = "http://one/acl"}
    ///         {type = http, method = post, url = "http://two/acl"}
    ///       ]
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       authorization.sources = [
    ///         {type = http, method = post, url = "http://one/acl"}
    ///         {type = built_in_database}
    ///       ]
    /// ```
    Rule::new("duplicate-auth-entry", Check::Node(check))
        .standing_alone()
}

/// There are fewer kinds than this, so a longer list has its first duplicate within them.
const MOST_COMPARED: usize = 64;

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let config = &node.boot.config;
    for (listener, chain) in node.boot.authentication_chains() {
        for (first, second, entry) in duplicates(chain, &["mechanism", "backend"]) {
            let key =
                format!("{}authentication.{second}", listener.map(|it| it.key() + ".").unwrap_or_default());
            let Some(setting) = node.setting(&key, entry.origin) else { continue };
            let is_off = entry.get("enable").is_some_and(|it| it.as_bool() != Some(true));
            let message = say!(
                "{} has the mechanism and backend of authenticator {}, so EMQX never creates it",
                setting.name(),
                first
            );
            let severity = if is_off { Severity::Warning } else { Severity::Error };
            findings.push(setting.finding(severity, message, "keep one authenticator of each kind"));
        }
    }
    for (first, second, entry) in
        config.at("authorization.sources").map(|it| duplicates(it, &["type"])).unwrap_or_default()
    {
        let key = format!("authorization.sources.{second}");
        let Some(setting) = node.setting(&key, entry.origin) else { continue };
        let kind = Shown::name(entry.get("type").and_then(Node::as_str).unwrap_or_default());
        let message = say!(
            "{} is of type `{}`, as source {} is: EMQX refuses to load the sources",
            setting.name(),
            kind,
            first
        );
        findings.push(setting.finding(Severity::Error, message, "keep one source of each type"));
    }
}

/// The positions, from 1, of an entry and of a later one with the same words under these keys, and the later one.
fn duplicates<'n>(list: &'n Node, keys: &[&str]) -> Vec<(usize, usize, &'n Node)> {
    let is_alike = |one: &Node, other: &Node| {
        let agree = |key: &&str| {
            one.get(key) == other.get(key) && one.get(key).is_none_or(|it| it.as_str().is_some())
        };
        one.get(keys[0]).is_some() && keys.iter().all(agree)
    };
    let entries = list.elements();
    let with_first = |(at, entry): (usize, &'n Node)| {
        Some((entries[..at].iter().position(|earlier| is_alike(earlier, entry))? + 1, at + 1, entry))
    };
    entries.iter().enumerate().take(MOST_COMPARED).filter_map(with_first).collect()
}
