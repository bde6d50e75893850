//! What an update of the config asks of running brokers, which get it from the operator's print.

use std::collections::BTreeSet;

use super::Config;
use super::parser::Fault;
use crate::hocon::{Node, Value};
use crate::report::Fingerprint;

pub(crate) struct ConfigUpdate {
    stored_faults: BTreeSet<Fingerprint>,
    /// It changes a setting, and is no step towards a config that can be printed.
    is_meant_to_apply: bool,
}

impl ConfigUpdate {
    pub(super) fn new(before: &Config, after: &Config) -> Self {
        let changes_a_setting =
            before.root().zip(after.root()).is_some_and(|(was, is)| meaning(was) != meaning(is));
        let mends_a_fault = after.faults().count() < before.faults().count();
        // Behind a parser's error the faults are not known, so none is proven to be new.
        let stored_faults = match before.obstacle() {
            Some(_) => after.faults().map(|fault| fault.identity).collect(),
            None => before.faults().map(|fault| fault.identity).collect(),
        };
        Self {
            stored_faults,
            is_meant_to_apply: changes_a_setting && !mends_a_fault && before.obstacle().is_none(),
        }
    }

    /// An old fault does no harm to an update that only mends another, or that changes the layout.
    pub(super) fn is_lost_to(&self, fault: &Fault) -> bool {
        self.is_meant_to_apply || !self.stored_faults.contains(&fault.identity)
    }
}

/// The same for any order of keys and of elements.
fn meaning(node: &Node) -> Fingerprint {
    match &node.value {
        Value::Object(fields) => {
            fields.iter().fold(Fingerprint::of('{'), |all, (key, it)| all.beside(meaning(it).and(key)))
        }
        Value::Array(elements) => {
            elements.iter().fold(Fingerprint::of('['), |all, it| all.beside(meaning(it).and('[')))
        }
        _ => Fingerprint::of(node.to_string()),
    }
}
