//! The dashboard's ports as the operator sees them.

use super::{Operator, bind, releases};
use crate::broker::Config;
use crate::hocon::{Node, Value};
use crate::report::Span;

pub(crate) const DASHBOARD: &str = "dashboard";
pub(crate) const DASHBOARD_HTTPS: &str = "dashboard-https";
pub(crate) const DEFAULT_DASHBOARD_PORT: i32 = 18083;

/// A dashboard port, always taken from the manifest's config: the operator calls the broker's API on it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DashboardPort {
    pub name: &'static str,
    pub key: &'static str,
    pub variable: &'static str,
    /// `None` if the manifest does not show it.
    pub number: Option<i32>,
    /// The bind is written as 0 or null, which an operator may not take for off.
    pub is_off: bool,
    pub span: Option<Span>,
}

pub(crate) fn dashboard_ports(config: &Config, operator: Operator) -> Vec<DashboardPort> {
    ports_in(config.root(), operator)
}

pub(super) fn ports_in(root: Option<&Node>, operator: Operator) -> Vec<DashboardPort> {
    let port = |name, key: &'static str, variable, default| {
        // Looked up by hand, since `Node::at` passes over a null as the broker does.
        let written = root.and_then(|root| root.at(key.strip_suffix(".bind")?)?.as_object()?.get("bind"));
        let is_null = written.is_some_and(|bind| bind.value == Value::Null);
        let is_read = written.is_some() && (!is_null || operator.is(releases::READS_NULL_BIND));
        DashboardPort {
            name,
            key,
            variable,
            number: if is_read { bind::port_of(written) } else { root.map(|_| default) },
            is_off: is_null || written.is_some_and(bind::is_zero),
            span: written.and_then(Node::key_span),
        }
    };
    let http = port(
        DASHBOARD,
        "dashboard.listeners.http.bind",
        "EMQX_DASHBOARD__LISTENERS__HTTP__BIND",
        DEFAULT_DASHBOARD_PORT,
    );
    if http.number == Some(0) && !http.is_off && operator.is(releases::DEFAULTS_UNREADABLE_DASHBOARD_BIND) {
        return vec![DashboardPort { number: Some(DEFAULT_DASHBOARD_PORT), ..http }];
    }
    if !operator.is(releases::KNOWS_DASHBOARD_HTTPS) {
        return vec![http];
    }
    let https =
        port(DASHBOARD_HTTPS, "dashboard.listeners.https.bind", "EMQX_DASHBOARD__LISTENERS__HTTPS__BIND", 0);
    [http, https].into_iter().filter(|port| port.number != Some(0)).collect()
}
