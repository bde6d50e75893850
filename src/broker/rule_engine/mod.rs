//! The rules of the broker's rule engine: what each selects from, and what it does.

mod sql;

pub(crate) use sql::Statement;

use super::releases::{EVENTS, MATCHES_EVENT_WILDCARDS, READS_BRIDGE_PREFIX, STRICT_ACTION_NAMES};
use super::{Broker, LONGEST_NAME};
use crate::hocon::{Node, Origin};
use crate::report::Certainty;

pub(crate) const EVENT_PREFIX: &str = "$events/";

pub(crate) struct EngineRule<'c> {
    name: &'c str,
    settings: &'c Node,
}

/// Those that are turned off too, since the broker reads them all as it starts.
pub(crate) fn rules(config: &Node) -> impl Iterator<Item = EngineRule<'_>> {
    let all =
        config.get("rule_engine").and_then(|engine| engine.get("rules")).into_iter().flat_map(Node::fields);
    all.filter(|(name, _)| name.len() <= LONGEST_NAME).map(|(name, settings)| EngineRule { name, settings })
}

/// Whether a rule, an action or the like is surely on.
pub(crate) fn is_enabled(settings: &Node) -> bool {
    settings.get("enable").is_none_or(|switch| switch.as_bool() == Some(true))
}

impl<'c> EngineRule<'c> {
    /// The path of one of its settings.
    pub(crate) fn key(&self, setting: &str) -> String {
        ["rule_engine.rules.", self.name, ".", setting].concat()
    }

    pub(crate) fn is_enabled(&self) -> bool {
        is_enabled(self.settings)
    }

    /// `None` if the manifest does not show it, or the broker refuses it.
    pub(crate) fn sql(&self) -> Option<(Statement<'c>, Origin)> {
        let sql = self.settings.get("sql")?;
        Some((Statement::read(sql.as_str()?), sql.origin))
            .filter(|(statement, _)| statement.refusal().is_none())
    }

    /// Each with its path.
    pub(crate) fn actions(&self) -> impl Iterator<Item = (String, &'c Node)> {
        let actions = self.settings.get("actions").map_or(&[][..], Node::elements);
        (1_usize..).zip(actions).map(|(position, action)| (self.key(&format!("actions.{position}")), action))
    }
}

/// An action or a source, as a rule names it.
#[derive(Clone, Copy)]
pub(crate) struct Target<'c> {
    pub kind: &'c str,
    pub name: &'c str,
}

impl<'c> Target<'c> {
    /// The error says how sure it is that the broker throws on this text.
    pub(crate) fn read(text: &'c str, broker: &Broker) -> Result<Self, Certainty> {
        let may_have_prefix = broker.is_in(READS_BRIDGE_PREFIX) != Certainty::Never;
        let text = text.strip_prefix("bridge:").filter(|_| may_have_prefix).unwrap_or(text);
        let (kind, name) = text.split_once(':').ok_or(Certainty::Always)?;
        let consists_of =
            |symbols: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || symbols.contains(c));
        if name.is_empty() || !consists_of("-_.") {
            return Err(Certainty::Always);
        }
        let is_strict = consists_of("-_") && name.starts_with(|c: char| c.is_ascii_alphanumeric());
        match broker.is_in(STRICT_ACTION_NAMES) {
            certainty if !is_strict && certainty != Certainty::Never => Err(certainty),
            _ => Ok(Self { kind, name }),
        }
    }

    /// The source that a topic after `FROM` stands for, if it is exactly one.
    pub(crate) fn of_topic(topic: &'c str) -> Option<Self> {
        let id = topic.strip_prefix("$bridges/").or_else(|| topic.strip_prefix("$sources/"))?;
        id.split_once(':').filter(|_| !id.contains(['#', '+', '*'])).map(|(kind, name)| Self { kind, name })
    }
}

/// Whether a topic or a filter below [`EVENT_PREFIX`] selects any event.
pub(crate) fn has_event(filter: &str, broker: &Broker) -> Certainty {
    let spelling =
        if filter.contains(['+', '#']) { broker.is_in(MATCHES_EVENT_WILDCARDS) } else { Certainty::Always };
    let groups = EVENTS.iter().filter(|(names, _)| names.iter().any(|name| matches(filter, name)));
    groups.map(|&(_, releases)| broker.is_in(releases)).max().unwrap_or(Certainty::Never).and(spelling)
}

/// The events that the broker may have.
pub(crate) fn events(broker: &Broker) -> impl Iterator<Item = &'static str> {
    let groups = EVENTS.iter().filter(|&&(_, releases)| broker.is_in(releases) != Certainty::Never);
    groups.flat_map(|(names, _)| names.iter().copied())
}

fn matches(filter: &str, topic: &str) -> bool {
    let mut levels = topic.split('/');
    for wanted in filter.split('/') {
        match (wanted, levels.next()) {
            ("#", _) => return true,
            (_, Some(level)) if wanted == "+" || wanted == level => {}
            _ => return false,
        }
    }
    levels.next().is_none()
}
