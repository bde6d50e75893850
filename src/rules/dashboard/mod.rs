//! The dashboard's port, on which probes and the operator reach the broker.

mod dashboard_disabled;
mod dashboard_port_mismatch;
mod dashboard_proxy_header;
mod features_without_api;
mod probe_port_closed;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[
    dashboard_disabled::RULE,
    dashboard_port_mismatch::RULE,
    dashboard_proxy_header::RULE,
    probe_port_closed::RULE,
    features_without_api::RULE,
];
