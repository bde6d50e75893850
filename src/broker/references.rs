//! The names by which one part of a config refers to another: actions, sources, connectors and schemas.

use super::rule_engine::{self, Target, is_enabled};
use super::{Broker, LONGEST_NAME};
use crate::hocon::{Node, Origin, Segment, Value};
use crate::sorting::sorted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entity {
    Action,
    Source,
    Connector,
    Schema,
}

impl Entity {
    /// Where the config defines them. A bridge is an action or a source, and its connector, in one.
    pub(crate) fn roots(self) -> &'static [&'static str] {
        match self {
            Self::Action => &["actions", "bridges"],
            Self::Source => &["sources", "bridges"],
            Self::Connector => &["connectors", "bridges"],
            Self::Schema => &["schema_registry"],
        }
    }

    /// The block without which an MQTT bridge is not this.
    pub(crate) fn direction(self) -> Option<&'static str> {
        match self {
            Self::Action => Some("egress"),
            Self::Source => Some("ingress"),
            Self::Connector | Self::Schema => None,
        }
    }

    fn is_in_bridge(self, bridge: &Node) -> bool {
        bridge.value == Value::Unknown || self.direction().is_none_or(|block| bridge.get(block).is_some())
    }
}

/// A name in a setting that is in use.
pub(crate) struct Link<'c> {
    pub entity: Entity,
    pub target: Target<'c>,
    /// The setting that holds the name.
    pub key: String,
    pub origin: Origin,
}

/// The registry keeps its schemas where the other roots have a type.
const SCHEMAS: &str = "schemas";

pub(crate) fn links<'c>(config: &'c Node, broker: &Broker) -> Vec<Link<'c>> {
    let mut links = Vec::new();
    let mut add = |entity, target, key, origin| links.push(Link { entity, target, key, origin });
    let schema = |name| Target { kind: SCHEMAS, name };
    for rule in rule_engine::rules(config).filter(|rule| rule.is_enabled()) {
        for (key, action) in rule.actions() {
            if let Some(Ok(target)) = action.as_str().map(|text| Target::read(text, broker)) {
                add(Entity::Action, target, key, action.origin);
            }
        }
        let Some((sql, origin)) = rule.sql() else { continue };
        sql.topics()
            .filter_map(Target::of_topic)
            .for_each(|it| add(Entity::Source, it, rule.key("sql"), origin));
        sql.schemas().for_each(|name| add(Entity::Schema, schema(name), rule.key("sql"), origin));
    }
    for root in ["actions", "sources"] {
        for (kind, name, settings) in entries(config, root).filter(|(.., settings)| is_enabled(settings)) {
            let Some(connector) = settings.get("connector") else { continue };
            if let Some(named) = connector.as_str() {
                let key = [root, kind, name, "connector"].join(".");
                add(Entity::Connector, Target { kind, name: named }, key, connector.origin);
            }
        }
    }
    for root in ["schema_validation", "message_transformation"] {
        let Some(settings) = config.get(root) else { continue };
        settings.walk(&mut |path, _, node| {
            if let (Some(Segment::Key("schema")), Some(name)) = (path.last(), node.as_str()) {
                add(Entity::Schema, schema(name), [root, ".", &Segment::dotted(path)].concat(), node.origin);
            }
            is_enabled(node)
        });
    }
    links
}

/// The type, the name and the settings of everything under a root.
fn entries<'c>(config: &'c Node, root: &str) -> impl Iterator<Item = (&'c str, &'c str, &'c Node)> + use<'c> {
    let kinds = config.get(root).into_iter().flat_map(Node::fields);
    let all =
        kinds.flat_map(|(kind, named)| named.fields().map(move |(name, settings)| (kind, name, settings)));
    all.filter(|(kind, name, _)| kind.len().max(name.len()) <= LONGEST_NAME)
}

/// All that a config defines of one entity.
pub(crate) struct Definitions<'c> {
    /// Their current types and their names, in order.
    names: Vec<(&'c str, &'c str)>,
    /// The manifest does not show a whole root or type.
    has_unknown: bool,
}

impl<'c> Definitions<'c> {
    pub(crate) fn of(entity: Entity, config: &'c Node) -> Self {
        let mut definitions = Self { names: Vec::new(), has_unknown: false };
        for &root in entity.roots() {
            let serving = entries(config, root).filter(|&(kind, _, settings)| {
                (root, kind) != ("bridges", "mqtt") || entity.is_in_bridge(settings)
            });
            definitions.names.extend(serving.map(|(kind, name, _)| (current_type(kind), name)));
            let mut levels =
                config.get(root).into_iter().flat_map(|it| it.fields().map(|(_, it)| it).chain([it]));
            definitions.has_unknown |= levels.any(|node| node.value == Value::Unknown);
        }
        Self { names: sorted(definitions.names, Ord::cmp), ..definitions }
    }

    pub(crate) fn may_have(&self, target: Target) -> bool {
        self.has_unknown || self.names.binary_search(&(current_type(target.kind), target.name)).is_ok()
    }

    /// Each with its type.
    pub(crate) fn all(&self) -> impl Iterator<Item = Target<'c>> {
        self.names.iter().map(|&(kind, name)| Target { kind, name })
    }
}

/// The broker translates the types of earlier releases.
pub(crate) fn current_type(kind: &str) -> &str {
    match kind {
        "webhook" => "http",
        "kafka" => "kafka_producer",
        "gcp_pubsub" => "gcp_pubsub_producer",
        "kinesis_producer" => "kinesis",
        "pulsar_producer" => "pulsar",
        _ => ["influxdb", "mongodb", "redis"].into_iter().find(|stem| kind.starts_with(stem)).unwrap_or(kind),
    }
}
