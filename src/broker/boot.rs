//! What a node makes of its config and environment when it starts.

use super::{Broker, Listener, Variable, env, listeners};
use crate::hocon::{Dialect, Node};

#[derive(Debug, Clone)]
pub(crate) struct Boot {
    /// The file with the variables applied. No defaults are filled in.
    pub config: Node,
    pub listeners: Vec<Listener>,
}

pub(crate) fn boot(broker: &Broker, mut config: Node, env: &[Variable]) -> Boot {
    env::apply(&mut config, env, Dialect::of(broker.candidates().last));
    let listeners = listeners::effective(broker, &config, env);
    Boot { config, listeners }
}
