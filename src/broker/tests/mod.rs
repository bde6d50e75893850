//! The model against the answers of real brokers.

mod facts;
mod verdicts;

use super::{Broker, Fault};
use crate::settings::{Edition, Releases};

fn broker(version: &str, edition: &str) -> Broker {
    Broker::stated(Releases::parse(version).unwrap(), Edition::parse(edition))
}

fn first_fatal(faults: &[Fault]) -> Option<&Fault> {
    faults.iter().find(|fault| fault.kind.is_fatal())
}
