//! What an update of the config asks of running brokers, which get it from the operator's print.

use std::collections::BTreeSet;

use super::Delivery;
use super::parser::Fault;
use crate::hocon::{Node, Value};
use crate::report::Fingerprint;

pub(crate) struct ConfigUpdate {
    stored_faults: BTreeSet<Fingerprint>,
    /// It changes a setting, and is no step towards a config that can be printed.
    is_meant_to_apply: bool,
}

impl ConfigUpdate {
    pub(crate) fn new(before: &Delivery, after: &Delivery) -> Self {
        let has_change =
            before.config.root().zip(after.config.root()).is_some_and(|(was, is)| changes_a_setting(was, is));
        let mends_a_fault = after.faults.len() < before.faults.len();
        // Behind a parser's error the faults are not known, so none is proven to be new.
        let known = if before.is_stopped() { after } else { before };
        let mut stored_faults = BTreeSet::new();
        stored_faults.extend(known.faults.iter().map(|fault| fault.identity));
        Self { stored_faults, is_meant_to_apply: has_change && !mends_a_fault && !before.is_stopped() }
    }

    /// An old fault does no harm to an update that only mends another, or that changes the layout.
    pub(crate) fn is_lost_to(&self, fault: &Fault) -> bool {
        self.is_meant_to_apply || !self.stored_faults.contains(&fault.identity)
    }
}

/// Whether more differs than layout, comments and order.
pub(crate) fn changes_a_setting(before: &Node, after: &Node) -> bool {
    meaning(before) != meaning(after)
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
