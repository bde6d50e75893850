//! The whole picture that rules judge: what the operator will build, and what the brokers in it will do.

use std::cell::OnceCell;

use super::config_update::ConfigUpdate;
use super::parser::Fault;
use super::pods::Blueprint;
use super::{
    Config, DashboardPort, Operator, Pods, Port, PortSource, Service, container_ports, listener_ports,
    releases,
};
use crate::broker::Broker;
use crate::hocon::Origin;
use crate::report::{Field, Finding, Severity, Shown, Span, say};
use crate::resource::{Emqx, Role, ServiceKind};
use crate::settings::Settings;

pub(crate) struct Cluster<'a> {
    pub emqx: Emqx<'a>,
    /// On an update, the resource as it is stored.
    pub stored: Option<Emqx<'a>>,
    pub config_update: OnceCell<Option<ConfigUpdate>>,
    pub settings: &'a Settings,
    pub operator: Operator,
    pub broker: Broker,
    pub config: Config<'a>,
    pub dashboard_ports: Vec<DashboardPort>,
    /// The cores, then the replicants if there are any.
    pub pods: Vec<Pods<'a>>,
    /// A ReplicaSet of no pods, which the API server can refuse all the same.
    pub idle_replicants: Option<Pods<'a>>,
    /// `None` if the operator makes no such Service.
    pub listeners_service: Option<Service<'a>>,
    pub dashboard_service: Option<Service<'a>>,
}

/// Where a manifest sets a config key.
pub(crate) struct Place {
    pub field: Field,
    pub span: Option<Span>,
    /// The variable, if it is set in the environment.
    pub variable: Option<String>,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(emqx: Emqx<'a>, settings: &'a Settings) -> Self {
        let operator = Operator::of(emqx.api, settings);
        let broker = Broker::of_image(emqx.image().text(), settings);
        let config = Config::new(&emqx, operator, &broker);
        let dashboard_ports = container_ports::dashboard_ports(&config, operator);
        let blueprint = Blueprint {
            emqx: &emqx,
            operator,
            broker: &broker,
            config: &config,
            dashboard: &dashboard_ports,
        };
        let mut budget = config.budget;
        let mut pods: Vec<Pods> =
            Role::BOTH.into_iter().filter_map(|role| blueprint.pods(role, &mut budget)).collect();
        let idle_replicants = pods.pop_if(|pods| pods.role == Role::Replicant && pods.replicas == Some(0));
        let listeners_service = pods.first().and_then(|cores| {
            listener_ports::listeners_service(
                emqx.service_template(ServiceKind::Listeners),
                &config,
                cores,
                operator,
            )
        });
        let dashboard_service = dashboard_service(&emqx, &dashboard_ports, operator);
        Self {
            emqx,
            stored: None,
            config_update: OnceCell::new(),
            settings,
            operator,
            broker,
            config,
            dashboard_ports,
            pods,
            idle_replicants,
            listeners_service,
            dashboard_service,
        }
    }

    pub(crate) fn cores(&self) -> &Pods<'a> {
        &self.pods[0]
    }

    pub(crate) fn replicants(&self) -> Option<&Pods<'a>> {
        self.pods.get(1)
    }

    /// Every set of pods that the operator sends to the API server, whether or not it has any.
    pub(crate) fn pod_sets(&self) -> impl Iterator<Item = &Pods<'a>> {
        self.pods.iter().chain(&self.idle_replicants)
    }

    /// The pods that clients reach through the listeners Service.
    pub(crate) fn serving(&self) -> &Pods<'a> {
        self.replicants().unwrap_or(self.cores())
    }

    pub(crate) fn pods_behind(&self, service: ServiceKind) -> &Pods<'a> {
        if service == ServiceKind::Dashboard { self.cores() } else { self.serving() }
    }

    /// The number of brokers, if the manifest shows it.
    pub(crate) fn nodes(&self) -> Option<i64> {
        self.pods.iter().try_fold(0_i64, |sum, pods| Some(sum.saturating_add(pods.replicas?)))
    }

    pub(crate) fn services(&self) -> impl Iterator<Item = &Service<'a>> {
        self.listeners_service.iter().chain(&self.dashboard_service)
    }

    /// Whether settings may reach these pods that the manifest does not show.
    pub(crate) fn has_unseen_settings(&self, pods: &Pods) -> bool {
        const FURTHER_CONFIG: [&str; 2] =
            ["/opt/emqx/etc/base.hocon", "/opt/emqx/data/configs/cluster.hocon"];
        let mut mounts = pods.template.spec.json["extraVolumeMounts"].as_array().into_iter().flatten();
        pods.env.has_env_from
            || self.config.has_includes()
            || pods.template.has_own_start()
            || mounts.any(|mount| FURTHER_CONFIG.iter().any(|path| mount["mountPath"] == *path))
    }

    /// Whether this update is lost because of a fault in the print that the operator sends to running brokers.
    pub(crate) fn needs_print_for(&self, fault: &Fault) -> bool {
        let compare = || {
            Some(ConfigUpdate::new(
                &Config::new(self.stored.as_ref()?, self.operator, &self.broker),
                &self.config,
            ))
        };
        self.config_update.get_or_init(compare).as_ref().is_some_and(|update| update.is_lost_to(fault))
    }

    /// Where a node of these pods' config was set; `None` if the operator or the broker set it.
    pub(crate) fn place(&self, pods: &Pods, origin: Origin) -> Option<Place> {
        match origin {
            Origin::Text { key, .. } => Some(Place { span: Some(key), ..self.config_place() }),
            Origin::Json => Some(self.config_place()),
            Origin::Variable(position) => {
                let field = pods.env.entries.get(position)?.as_ref()?.field.clone();
                Some(Place {
                    field,
                    span: None,
                    variable: Some(pods.env.variables.get(position)?.name.clone()),
                })
            }
            Origin::Default => None,
        }
    }

    /// The config as a whole.
    pub(crate) fn config_place(&self) -> Place {
        Place { field: self.config.field.clone(), span: None, variable: None }
    }
}

fn dashboard_service<'a>(
    emqx: &Emqx<'a>,
    ports: &[DashboardPort],
    operator: Operator,
) -> Option<Service<'a>> {
    let derive = |port: &DashboardPort| {
        let name =
            if operator.is(releases::BEFORE_2_2) { "dashboard-listeners-http-bind" } else { port.name };
        Port::derived(name.to_owned(), false, port.number, PortSource::Dashboard)
    };
    let derived: Vec<Port> = ports.iter().map(derive).collect();
    if derived.is_empty() {
        None
    } else {
        Service::new(emqx.service_template(ServiceKind::Dashboard), derived, operator)
    }
}

impl Place {
    /// The setting as its author wrote it: the variable if there is one, else the key.
    pub(crate) fn name(&self, key: &str) -> Shown {
        say!("`{}`", self.variable.as_deref().map_or_else(|| Shown::name(key), Shown::variable))
    }

    pub(crate) fn finding(
        &self,
        severity: Severity,
        key: &str,
        message: impl Into<Shown>,
        help: impl Into<Shown>,
    ) -> Finding {
        Finding::new(severity, &self.field, message, help).with_key(key).with_span(self.span)
    }
}
