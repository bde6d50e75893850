//! What a resource will run: the releases assumed, its listeners, and the Service ports that expose them.

use serde::Serialize;

use super::locate::Locator;
use super::{Checker, Identity, Resource, Source, crd};
use crate::broker::{Listener, ListenerGroup};
use crate::deployment::{BrokerPods, Cluster, Reuse};
use crate::hocon::Origin;
use crate::kubernetes::ServicePort;
use crate::operator::ServiceOutcome;
use crate::report::{Certainty, Shown, say};
use crate::resource::{self, Role};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Overview {
    #[serde(flatten)]
    pub identity: Identity,
    pub operator: Shown,
    pub broker: Shown,
    /// `None` if the config cannot be read.
    pub listeners: Option<Vec<ListenerRow>>,
    pub service_ports: Vec<PortRow>,
    /// What the manifest does not show, and so may change the picture.
    pub caveats: Vec<&'static str>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ListenerRow {
    pub listener: Shown,
    /// `all`, `cores` or `replicants`.
    pub pods: &'static str,
    pub bind: Shown,
    /// `on`, `off` or `unknown`.
    pub state: &'static str,
    /// Where the bind is set, or for a listener that is off, the switch.
    pub set_by: Shown,
    /// Each as `service:port`.
    pub exposed_as: Vec<Shown>,
}

#[derive(Debug, Serialize)]
pub(crate) struct PortRow {
    pub service: Shown,
    pub name: Shown,
    pub port: Option<i32>,
    pub protocol: Shown,
    /// The listener that answers, if any does.
    pub listener: Option<Shown>,
}

impl Checker {
    /// `None` for a resource that runs no broker.
    pub(crate) fn overview(&self, source: &Source, resource: &Resource) -> Option<Overview> {
        let mut object = resource.to_json();
        let unchecked = self.unchecked(&object);
        crd::check_and_prune(&mut object, &self.settings);
        let resource::Resource::Emqx(emqx) = resource::Resource::of(&object, self.reading())? else {
            return None;
        };
        let cluster = Cluster::new(emqx, None, &self.settings, &Reuse::default());
        let exposures = exposures(&cluster);
        let mut rows = Rows {
            cluster: &cluster,
            exposures: &exposures,
            source,
            locator: Locator::new(source, resource.node),
        };
        let caveats = [
            (
                unchecked.values > 0,
                "a `${...}` variable stands for a value that is not known, and may change this",
            ),
            (
                cluster.deployment.pods.iter().any(|pods| pods.env.may_have_more),
                "`envFrom` may set or disable listeners",
            ),
            (cluster.config().has_includes(), "an included file may set or disable listeners"),
        ];
        Some(Overview {
            identity: resource.identity(),
            operator: say!("{}", cluster.operator),
            broker: say!("{}", cluster.broker()),
            listeners: cluster.cores().config().is_some().then(|| rows.listeners()),
            service_ports: exposures.iter().map(Exposure::row).collect(),
            caveats: caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect(),
        })
    }
}

/// A Service port, and where it leads.
struct Exposure<'r> {
    service: Shown,
    port: ServicePort<'r>,
    role: Role,
    listener: Option<&'r Listener>,
}

fn exposures<'r>(cluster: &'r Cluster<'r>) -> Vec<Exposure<'r>> {
    let mut exposures = Vec::new();
    for route in cluster.deployment.routes() {
        let made =
            ServiceOutcome::of(&cluster.emqx, route.kind, route.service, &cluster.delivery, cluster.operator);
        let service = Shown::name(&made.name);
        let running = || route.pods.listeners().iter().filter(|it| it.enabled != Certainty::Never);
        exposures.extend(made.ports.into_iter().map(|port| Exposure {
            service: service.clone(),
            role: route.pods.role,
            listener: running().find(|listener| route.leads_to(&port, listener)),
            port,
        }));
    }
    exposures
}

impl Exposure<'_> {
    fn row(&self) -> PortRow {
        PortRow {
            service: self.service.clone(),
            name: Shown::name(&self.port.name),
            port: self.port.number,
            protocol: Shown::name(self.port.protocol),
            listener: self.listener.map(|listener| Shown::name(&listener.key())),
        }
    }
}

struct Rows<'r> {
    cluster: &'r Cluster<'r>,
    exposures: &'r [Exposure<'r>],
    source: &'r Source<'r>,
    locator: Locator<'r>,
}

impl Rows<'_> {
    /// One row for a listener that is the same on cores and replicants, and otherwise two together.
    fn listeners(&mut self) -> Vec<ListenerRow> {
        let mut rows: Vec<ListenerRow> = Vec::new();
        let mut placed_after = Vec::new();
        for pods in &self.cluster.deployment.pods {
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

    fn row(&mut self, pods: &BrokerPods, listener: &Listener) -> ListenerRow {
        let (state, origin) = match listener.enabled {
            Certainty::Always => ("on", listener.bind_origin),
            Certainty::Maybe => ("unknown", listener.bind_origin),
            Certainty::Never => ("off", listener.enabled_origin),
        };
        let set_by = match pods.node.place(origin) {
            Some(place) => {
                let span =
                    self.locator.span(&place.field, place.span, Some(&format!("{}.bind", listener.key())));
                let (line, _) = self.source.position(span.start());
                say!("{}, line {}", place.variable.as_deref().map_or("config".into(), Shown::variable), line)
            }
            None if matches!(origin, Origin::Variable(_)) => "operator".into(),
            None => "default".into(),
        };
        let exposing =
            self.exposures.iter().filter(|it| it.role == pods.role && it.listener == Some(listener));
        ListenerRow {
            listener: Shown::name(&listener.key()),
            pods: match pods.role {
                _ if self.cluster.deployment.replicants().is_none() => "all",
                Role::Core => "cores",
                Role::Replicant => "replicants",
            },
            bind: say!("{}", listener.bind),
            state,
            set_by,
            exposed_as: exposing.filter_map(|it| Some(say!("{}:{}", it.service, it.port.number?))).collect(),
        }
    }
}
