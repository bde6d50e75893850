//! Reading a config and starting a broker are most of the work, and a request tends to ask for the same ones again:
//! for both roles, for the stored resource, and after a default. So the latest are kept for the length of a request.

use std::cell::RefCell;
use std::rc::Rc;

use crate::broker::{self, Boot, Broker, Variable};
use crate::hocon::{Budget, Node};
use crate::operator::{Delivery, Operator};
use crate::resource::Emqx;

/// Two roles, in two revisions.
const MOST_STARTS_KEPT: usize = 4;

/// A variable's name, its value if that may be shown, and its value if that is a Secret's.
pub(super) type Given<'v> = (&'v str, Option<&'v str>, Option<&'v str>);

/// What a broker makes of one config and these variables.
#[derive(Clone)]
pub(super) struct Start {
    pub variables: Rc<[Variable]>,
    pub boot: Rc<Boot>,
    budget_before: Budget,
    pub budget_after: Budget,
}

impl Start {
    pub(super) fn new(
        broker: &Broker,
        file: Option<Node>,
        variables: Rc<[Variable]>,
        budget: Budget,
    ) -> Self {
        let mut budget_after = budget;
        let boot = match file {
            Some(file) => broker::boot(broker, file, &variables, &mut budget_after),
            None => Boot::without_config(broker),
        };
        Self { variables, boot: Rc::new(boot), budget_before: budget, budget_after }
    }

    pub(super) fn has_variables<'v>(&self, mut variables: impl Iterator<Item = Given<'v>>) -> bool {
        let mut own = self.variables.iter();
        variables.all(|(name, value, secret)| own.next().is_some_and(|it| it.is(name, value, secret)))
            && own.next().is_none()
    }
}

#[derive(Default)]
pub(crate) struct Reuse {
    delivery: RefCell<Option<Rc<Delivery>>>,
    /// Those on that delivery's config.
    starts: RefCell<Vec<Start>>,
}

impl Reuse {
    pub(super) fn delivery(&self, emqx: &Emqx, operator: Operator, broker: Broker) -> Rc<Delivery> {
        let mut kept = self.delivery.borrow_mut();
        // What is of no more use goes first, so that two large configs are not held for nothing.
        if kept.take_if(|kept| !kept.serves(emqx, operator, broker)).is_some() {
            self.starts.borrow_mut().clear();
        }
        Rc::clone(kept.get_or_insert_with(|| Rc::new(Delivery::new(emqx, operator, broker))))
    }

    /// The start on the latest delivery's config.
    pub(super) fn start<'v>(
        &self,
        broker: &Broker,
        variables: impl Iterator<Item = Given<'v>> + Clone,
        budget: Budget,
    ) -> Start {
        let mut starts = self.starts.borrow_mut();
        if let Some(kept) =
            starts.iter().find(|kept| kept.budget_before == budget && kept.has_variables(variables.clone()))
        {
            return kept.clone();
        }
        let owned = variables.map(|(name, value, secret)| Variable::new(name, value, secret));
        let file = self.delivery.borrow().as_ref().and_then(|delivery| delivery.file());
        let start = Start::new(broker, file, owned.collect::<Vec<_>>().into(), budget);
        starts.truncate(MOST_STARTS_KEPT - 1);
        starts.insert(0, start.clone());
        start
    }
}
