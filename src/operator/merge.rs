//! Which ports the operator keeps.

use std::collections::BTreeSet;

use super::{Operator, releases};

/// The operator's merge of port lists, for Services and containers alike. It takes no notice of protocols.
pub(super) struct Merge {
    by_number: bool,
    names: BTreeSet<String>,
    numbers: BTreeSet<i32>,
}

impl Merge {
    pub(super) fn new(operator: Operator) -> Self {
        Self {
            by_number: !operator.is(releases::MERGES_PORTS_BY_NAME),
            names: BTreeSet::new(),
            numbers: BTreeSet::new(),
        }
    }

    pub(super) fn keeps(&mut self, name: &str, number: Option<i32>) -> bool {
        let number = number.filter(|_| self.by_number);
        if self.names.contains(name) || number.is_some_and(|number| self.numbers.contains(&number)) {
            return false;
        }
        self.names.insert(name.to_owned());
        self.numbers.extend(number);
        true
    }
}
