//! What a resource will run: the releases assumed, its listeners, and the Service ports that expose them.

use serde::Serialize;

use super::locate::Locator;
use super::{Checker, Identity, Resource, Source, crd};
use crate::broker::{Listener, ListenerGroup};
use crate::operator::{Cluster, Pods, Port};
use crate::report::{Certainty, Shown};
use crate::resource::{self, Role};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Overview {
    #[serde(flatten)]
    pub identity: Identity,
    pub operator: String,
    pub broker: String,
    /// `None` if the config cannot be read.
    pub listeners: Option<Vec<ListenerRow>>,
    pub service_ports: Vec<PortRow>,
    /// What the manifest does not show, and so may change the picture.
    pub caveats: Vec<&'static str>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ListenerRow {
    pub listener: String,
    /// `all`, `cores` or `replicants`.
    pub pods: &'static str,
    pub bind: String,
    /// `on`, `off` or `unknown`.
    pub state: &'static str,
    /// Where the bind is set, or for a listener that is off, the switch.
    pub set_by: String,
    /// Each as `service:port`.
    pub exposed_as: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct PortRow {
    pub service: String,
    pub name: String,
    pub port: Option<i32>,
    pub protocol: String,
    /// The listener that answers, if any does.
    pub listener: Option<String>,
}

impl Checker {
    /// `None` for a resource that runs no broker.
    pub(crate) fn overview(&self, source: &Source, resource: &Resource) -> Option<Overview> {
        let mut object = resource.to_json();
        crd::check_and_prune(&mut object, &self.settings);
        let resource::Resource::Emqx(emqx) = resource::Resource::of(&object, self.reading())? else {
            return None;
        };
        let cluster = Cluster::new(emqx, &self.settings);
        let routes = routes(&cluster);
        let mut rows =
            Rows { cluster: &cluster, routes: &routes, source, locator: Locator::new(source, resource.node) };
        let caveats = [
            (cluster.pods.iter().any(|pods| pods.env.has_env_from), "`envFrom` may set or disable listeners"),
            (cluster.config.has_includes(), "an included file may set or disable listeners"),
        ];
        Some(Overview {
            identity: resource.identity(),
            operator: cluster.operator.to_string(),
            broker: cluster.broker.to_string(),
            listeners: cluster.cores().boot.is_some().then(|| rows.listeners()),
            service_ports: routes.iter().map(Route::row).collect(),
            caveats: caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect(),
        })
    }
}

/// A Service port, and where it leads.
struct Route<'r> {
    service: String,
    port: &'r Port<'r>,
    role: Role,
    listener: Option<&'r Listener>,
}

fn routes<'r>(cluster: &'r Cluster<'r>) -> Vec<Route<'r>> {
    let services = [
        ("listeners", &cluster.listeners_service, cluster.serving()),
        ("dashboard", &cluster.dashboard_service, cluster.cores()),
    ];
    let mut routes = Vec::new();
    for (suffix, service, pods) in services {
        let name = format!("{}-{suffix}", Shown::name(cluster.emqx.name().unwrap_or("<name>")));
        routes.extend(service.iter().flat_map(|service| &service.ports).map(|port| Route {
            service: name.clone(),
            port,
            role: pods.role,
            listener: answering(port, pods),
        }));
    }
    routes
}

fn answering<'r>(port: &Port, pods: &'r Pods) -> Option<&'r Listener> {
    pods.listeners()
        .iter()
        .find(|listener| listener.enabled != Certainty::Never && port.leads_to(listener, pods))
}

impl Route<'_> {
    fn row(&self) -> PortRow {
        PortRow {
            service: self.service.clone(),
            name: Shown::name(&self.port.name).into(),
            port: self.port.number,
            protocol: Shown::name(&self.port.protocol).into(),
            listener: self.listener.map(|listener| Shown::name(&listener.key()).into()),
        }
    }
}

struct Rows<'r> {
    cluster: &'r Cluster<'r>,
    routes: &'r [Route<'r>],
    source: &'r Source<'r>,
    locator: Locator<'r>,
}

impl Rows<'_> {
    /// One row for a listener that is the same on cores and replicants, and otherwise two together.
    fn listeners(&mut self) -> Vec<ListenerRow> {
        let mut rows: Vec<ListenerRow> = Vec::new();
        let mut placed_after = Vec::new();
        for pods in &self.cluster.pods {
            let of_cores = rows.len();
            for listener in pods.listeners() {
                // The HTTPS dashboard is there in every config, on port 0.
                if listener.group == ListenerGroup::Dashboard
                    && listener.transport == "https"
                    && listener.enabled == Certainty::Never
                {
                    continue;
                }
                let row = self.row(pods, listener);
                let is_same = |other: &&mut ListenerRow| {
                    (&other.listener, &other.bind, other.state, &other.set_by)
                        == (&row.listener, &row.bind, row.state, &row.set_by)
                };
                match rows[..of_cores].iter_mut().find(is_same) {
                    Some(same) => {
                        same.pods = "all";
                        same.exposed_as.extend(row.exposed_as);
                    }
                    None => {
                        let of_cores =
                            rows[..of_cores].iter().position(|other| other.listener == row.listener);
                        placed_after.push(of_cores.unwrap_or(rows.len()));
                        rows.push(row);
                    }
                }
            }
        }
        let mut placed: Vec<_> = placed_after.into_iter().zip(rows).collect();
        placed.sort_by_key(|(place, _)| *place);
        placed.into_iter().map(|(_, row)| row).collect()
    }

    fn row(&mut self, pods: &Pods, listener: &Listener) -> ListenerRow {
        let (state, origin) = match listener.enabled {
            Certainty::Always => ("on", listener.bind_origin),
            Certainty::Maybe => ("unknown", listener.bind_origin),
            Certainty::Never => ("off", listener.enabled_origin),
        };
        let set_by = match self.cluster.place(pods, origin) {
            Some(place) => {
                let span =
                    self.locator.span(&place.field, place.span, Some(&format!("{}.bind", listener.key())));
                let (line, _) = self.source.position(span.start());
                format!("{}, line {line}", Shown::name(place.variable.as_deref().unwrap_or("config")))
            }
            None if matches!(origin, crate::hocon::Origin::Variable(_)) => "operator".into(),
            None => "default".into(),
        };
        let exposing =
            self.routes.iter().filter(|route| route.role == pods.role && route.listener == Some(listener));
        ListenerRow {
            listener: Shown::name(&listener.key()).into(),
            pods: match pods.role {
                _ if self.cluster.replicants().is_none() => "all",
                Role::Core => "cores",
                Role::Replicant => "replicants",
            },
            bind: listener.bind.to_string(),
            state,
            set_by,
            exposed_as: exposing
                .filter_map(|route| Some(format!("{}:{}", route.service, route.port.number?)))
                .collect(),
        }
    }
}
