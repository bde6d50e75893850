//! What each operator release does with its parser.

use super::Library;
use super::tokens::Tokens;
use crate::broker::Broker;
use crate::broker::releases::REFUSES_READ_ONLY_ROOTS;
use crate::operator::{Operator, releases};
use crate::report::Certainty;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Usage {
    pub(super) operator: Operator,
    pub(super) library: Library,
    pub(super) printing: Printing,
    /// The listeners Service is made from the manifest's config, at least at first.
    pub(super) reads_listeners: bool,
}

/// When the broker gets the operator's print instead of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Printing {
    Never,
    /// When the config of a running cluster changes, without these roots.
    HotUpdates(&'static [&'static str]),
    Always,
}

impl Usage {
    /// `None` for the releases that have another parser, or none.
    pub(crate) fn of(
        operator: Operator,
        broker: &Broker,
        text: &str,
        has_listeners_service: bool,
    ) -> Option<Self> {
        let is_early = operator.is(releases::BEFORE_2_2);
        let printing = match () {
            // The webhook puts its defaults before the text, and leaves the text as it is if that does not parse.
            () if is_early && Tokens::new(text).is("{") => Printing::Never,
            () if is_early || operator.is(releases::REPRINTS_CONFIG) => Printing::Always,
            () if operator.is(releases::FIRST_PORTS_FROM_RAW_CONFIG) => {
                Printing::HotUpdates(&["node", "cluster", "dashboard"])
            }
            () if operator.is(releases::SERIES_2_3) => {
                Printing::HotUpdates(&["node", "cluster", "rpc", "durable_sessions", "durable_storage"])
            }
            () if broker.is_in(REFUSES_READ_ONLY_ROOTS) == Certainty::Always => {
                Printing::HotUpdates(&["node", "cluster", "dashboard", "rpc"])
            }
            () => Printing::Never,
        };
        let takes_ports_from_config =
            operator.is(releases::FIRST_PORTS_FROM_RAW_CONFIG) || operator.is(releases::PORTS_FROM_CONFIG);
        operator.is(releases::USES_GO_HOCON).then_some(Self {
            operator,
            library: if is_early { Library::V1_2_7 } else { Library::V1_2_15 },
            printing,
            reads_listeners: takes_ports_from_config && has_listeners_service,
        })
    }

    /// Whether pods boot from the print, and never see the text.
    pub(crate) fn prints_file(&self) -> bool {
        self.printing == Printing::Always
    }

    /// Whether it prints and parses each group of listeners and each gateway of its print once more.
    pub(super) fn prints_listeners_twice(&self) -> bool {
        self.reads_listeners && self.operator.is(releases::PORTS_FROM_CONFIG)
    }

    /// Whether it parses its own print: in its webhook, or to find the ports of its Services.
    pub(super) fn reads_its_print(&self) -> bool {
        self.operator.is(releases::BEFORE_2_2) || self.operator.is(releases::PORTS_FROM_CONFIG)
    }
}
