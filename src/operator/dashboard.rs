//! The dashboard's ports as the operator sees them.

use super::{Operator, bind, releases};
use crate::broker::Config;
use crate::hocon::Node;
use crate::report::Span;

pub(crate) const DASHBOARD: &str = "dashboard";
const DASHBOARD_HTTPS: &str = "dashboard-https";
pub(super) const DEFAULT_DASHBOARD_PORT: i32 = 18083;

/// A dashboard port, always taken from the manifest's config: the operator calls the broker's API on it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DashboardPort {
    pub name: &'static str,
    pub key: &'static str,
    pub variable: &'static str,
    /// `None` if the manifest does not show it.
    pub number: Option<i32>,
    pub span: Option<Span>,
}

pub(crate) fn dashboard_ports(config: &Config, operator: Operator) -> Vec<DashboardPort> {
    let port = |name, key, variable, default| {
        let bind = config.root().map(|root| written_bind(root, key, operator));
        let number = bind.and_then(|bind| if bind.is_some() { bind::port_of(bind) } else { Some(default) });
        DashboardPort { name, key, variable, number, span: bind.flatten().and_then(|node| node.key_span()) }
    };
    let http = port(
        DASHBOARD,
        "dashboard.listeners.http.bind",
        "EMQX_DASHBOARD__LISTENERS__HTTP__BIND",
        DEFAULT_DASHBOARD_PORT,
    );
    if !operator.is(releases::KNOWS_DASHBOARD_HTTPS) {
        return vec![http];
    }
    let https =
        port(DASHBOARD_HTTPS, "dashboard.listeners.https.bind", "EMQX_DASHBOARD__LISTENERS__HTTPS__BIND", 0);
    [http, https].into_iter().filter(|port| port.number != Some(0)).collect()
}

/// The broker takes a null for no value, and some releases of the operator do not.
fn written_bind<'c>(root: &'c Node, key: &str, operator: Operator) -> Option<&'c Node> {
    let null = || root.at(key.strip_suffix(".bind")?)?.as_object()?.get("bind");
    root.at(key).or_else(|| null().filter(|_| operator.is(releases::READS_NULL_BIND)))
}
