use std::cell::LazyCell;

use crate::broker::references::{Definitions, Entity, Link, current_type, links};
use crate::deployment::BrokerNode;
use crate::report::{Finding, Severity, Shown, say, text};
use crate::rules::setting::MOST_SUGGESTIONS;
use crate::rules::{Check, Rule};

rule! {
    /// A rule, an action or a validation names something that the config does not define.
    ///
    /// The broker starts all the same. A rule's output to a missing action is discarded, a rule on a missing source never fires,
    /// an action or a source without its connector never starts, and every message that needs a missing schema fails. A
    /// connector must be of the same type as the action or source that uses it. An MQTT bridge is an action only with
    /// `egress`, and a source only with `ingress`.
    ///
    /// The dashboard can define any of these, and no manifest shows that, so this is always a warning. What has
    /// `enable = false` is passed over.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       connectors.http.backend.url = "http://ingest:8080"
    ///       actions.http.store {connector = back_end, parameters {method = post}}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       connectors.http.backend.url = "http://ingest:8080"
    ///       actions.http.store {connector = backend, parameters {method = post}}
    /// ```
    Rule::new("undefined-reference", Check::Node(check))
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let (config, first) = (&node.boot.config, findings.len());
    let links = links(config, &node.broker);
    for entity in [Entity::Action, Entity::Source, Entity::Connector, Entity::Schema] {
        let defined = LazyCell::new(|| Definitions::of(entity, config));
        for link in links.iter().filter(|link| link.entity == entity && !defined.may_have(link.target)) {
            let Some(setting) = node.setting(&link.key, link.origin) else { continue };
            let (noun, outcome) = match entity {
                Entity::Action => ("action", "what the rule sends to it is discarded"),
                Entity::Source => ("source", "the rule never fires for it"),
                Entity::Connector => ("connector", "this never starts"),
                Entity::Schema => ("schema", "every message that needs it fails"),
            };
            let named = say!(
                "{} names the {} `{}`",
                setting.name(),
                noun,
                spelt(entity, link.target.kind, link.target.name)
            );
            let bridges = config.at("bridges.mqtt").filter(|_| link.target.kind == "mqtt");
            let (message, help) =
                match bridges.and_then(|it| it.get(link.target.name)).and(entity.direction()) {
                    Some(block) => (
                        say!("{}, a bridge without `{}`: {}", named, block, outcome),
                        say!("give the bridge an `{}` block", block),
                    ),
                    None => (
                        say!(
                            "{}, which the config does not define: unless the dashboard does, {}",
                            named,
                            outcome
                        ),
                        (findings.len() - first < MOST_SUGGESTIONS)
                            .then(|| near(link, &defined))
                            .flatten()
                            .unwrap_or_else(|| {
                                say!("define it under `{}`, or correct the name", entity.roots()[0])
                            }),
                    ),
                };
            findings.push(setting.about_word(link.target.name).finding(Severity::Warning, message, help));
        }
    }
}

/// As the setting writes it.
fn spelt(entity: Entity, kind: &str, name: &str) -> Shown {
    match entity {
        Entity::Action | Entity::Source => Shown::reference(&[kind, ":", name].concat()),
        Entity::Connector | Entity::Schema => Shown::reference(name),
    }
}

fn near(link: &Link, defined: &Definitions) -> Option<Shown> {
    /// Comparing names is slow.
    const MOST_COMPARED: usize = 256;
    let (kind, name) = (current_type(link.target.kind), link.target.name);
    let of_its_type = defined.all().filter(|it| it.kind == kind).map(|it| it.name).take(MOST_COMPARED);
    if let Some(nearest) = text::nearest(name, of_its_type) {
        return Some(say!("did you mean `{}`?", spelt(link.entity, link.target.kind, nearest)));
    }
    let namesake = defined.all().find(|it| it.name == name)?;
    Some(say!(
        "the one of that name has the type `{}`, and the types must be the same",
        Shown::name(namesake.kind)
    ))
}
