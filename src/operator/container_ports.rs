//! The dashboard's ports as the operator sees them, and the container ports made from them.

use super::{Config, Operator, bind, releases};
use crate::report::Span;
use crate::resource::Template;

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

pub(super) fn dashboard_ports(config: &Config, operator: Operator) -> Vec<DashboardPort> {
    let port = |name, key, variable, default| {
        let bind = config.root().map(|root| root.at(key));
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

/// The named ports of the broker's container: the template's, then the dashboard's where they clash with none.
pub(super) fn container_ports(
    template: &Template,
    dashboard: &[DashboardPort],
    operator: Operator,
) -> Vec<(String, Option<i32>)> {
    let written = template.list("ports").into_iter().map(|part| {
        let number = part.get("containerPort");
        let number =
            if number.is_set() { number.integer().and_then(|it| it.try_into().ok()) } else { Some(0) };
        (part.json["name"].as_str().unwrap_or_default().to_owned(), number)
    });
    let ports = written.chain(dashboard.iter().map(|port| (port.name.to_owned(), port.number)));
    let mut merge = super::service::Merge::new(operator);
    ports.filter(|(name, number)| merge.keeps(name, *number)).collect()
}
