//! Whether a step between two releases is of some kind, and the settings that some steps stumble over.

use super::Broker;
use super::releases::Upgrade;
use crate::hocon::Node;
use crate::report::Certainty;

pub(crate) fn is_step(old: &Broker, new: &Broker, (from, to): Upgrade) -> Certainty {
    old.is_in(from).and(new.is_in(to))
}

/// Those of the actions and bridges whose templates later releases parse.
pub(crate) fn sql_templates(config: &Node) -> impl Iterator<Item = &str> {
    let mut templates = Vec::new();
    for (root, key) in [("actions", "parameters.sql"), ("bridges", "sql")] {
        for kind in ["mysql", "clickhouse", "tdengine", "sqlserver"] {
            let Some(entries) = config.get(root).and_then(|root| root.get(kind)) else { continue };
            for (_, entry) in entries.fields() {
                templates.push(entry.at(key).and_then(Node::as_str).unwrap_or_default());
            }
        }
    }
    templates.into_iter()
}
