//! The deployment that an operator makes of an `EMQX` resource, with what only rules about the operator need.

use std::cell::OnceCell;
use std::rc::Rc;

use super::node::InContainer;
use super::reuse::{Given, Start};
use super::{BrokerNode, BrokerPods, Deployment, Reuse, named};
use crate::broker::{Broker, Config};
use crate::kubernetes::{Context, Environment, Variable};
use crate::operator::parser::Fault;
use crate::operator::{
    self, ConfigUpdate, DashboardPort, Delivery, ListenerPorts, Operator, PodSet, changes, releases,
};
use crate::report::Certainty;
use crate::resource::{ApiVersion, Emqx, Role, ServiceKind};
use crate::settings::Settings;

pub(crate) struct Cluster<'a> {
    pub emqx: Emqx<'a>,
    /// On an update, the resource as it is stored.
    pub stored: Option<Emqx<'a>>,
    pub settings: &'a Settings,
    pub operator: Operator,
    /// The config's way through the operator.
    pub delivery: Rc<Delivery>,
    pub dashboard_ports: Vec<DashboardPort>,
    pub listener_ports: ListenerPorts,
    pub deployment: Deployment<'a>,
    config_update: OnceCell<Option<ConfigUpdate>>,
}

impl<'a> Cluster<'a> {
    pub(crate) fn new(
        emqx: Emqx<'a>,
        stored: Option<Emqx<'a>>,
        settings: &'a Settings,
        context: &'a Context,
        reuse: &Reuse,
    ) -> Self {
        let operator = Operator::of(emqx.api, settings);
        let broker = Broker::of_image(emqx.image.value, settings);
        let delivery = reuse.delivery(&emqx, operator, broker);
        let config = Rc::clone(&delivery.config);
        let dashboard_ports = operator::dashboard_ports(&config, operator);

        let mut starter = Starter {
            broker,
            config: &config,
            operator,
            is_running: stored.is_some(),
            reuse,
            previous: None,
        };
        let sets = Role::BOTH
            .into_iter()
            .filter_map(|role| operator::pod_set(&emqx, role, operator, &dashboard_ports, context));
        // A set is large, and each page of memory that a fresh instance touches costs it a fault.
        let mut pods = Vec::with_capacity(1 + usize::from(emqx.template(Role::Replicant).is_written()));
        pods.extend(sets.map(|set| starter.start(set)));
        let idle_pods = pods.pop_if(|pods| !pods.pod.is_started);

        let boot = pods.first().map(|cores| &*cores.node.boot);
        let (listeners, listener_ports) = operator::listeners_service(&emqx, &config, boot, operator).unzip();
        let dashboard = operator::dashboard_service(&emqx, &dashboard_ports, boot, operator);
        let services = [(ServiceKind::Listeners, listeners), (ServiceKind::Dashboard, dashboard)];
        let services = services.into_iter().filter_map(|(kind, service)| Some((kind, service?))).collect();
        Self {
            deployment: Deployment {
                image: emqx.image.clone(),
                is_image_forgotten: match emqx.api {
                    ApiVersion::V2alpha1 => !emqx.image.is_set,
                    // Later CRDs require the field, but not `spec`. Some operators crash on that first.
                    _ => !emqx.has_spec() && !operator.is(releases::PANICS_ON_TEMPLATE_WITHOUT_SPEC),
                },
                stored_image: stored.as_ref().map(|stored| stored.image.value),
                references: if context.is_empty() { Vec::new() } else { named::references(&emqx, &pods) },
                api_keys: emqx.api_keys().unwrap_or_default(),
                is_clustered: Certainty::Always,
                settings,
                broker,
                config,
                pods,
                idle_pods,
                services,
            },
            listener_ports: listener_ports.unwrap_or_default(),
            config_update: OnceCell::new(),
            emqx,
            stored,
            settings,
            operator,
            delivery,
            dashboard_ports,
        }
    }

    pub(crate) fn broker(&self) -> &Broker {
        &self.deployment.broker
    }

    pub(crate) fn config(&self) -> &Config {
        &self.deployment.config
    }

    pub(crate) fn cores(&self) -> &BrokerPods<'a> {
        self.deployment.cores()
    }

    /// Whether this update is lost because of a fault in the print that the operator sends to running brokers.
    pub(crate) fn is_update_lost_to(&self, fault: &Fault) -> bool {
        let compare = || {
            let before = Delivery::new(self.stored.as_ref()?, self.operator, *self.broker());
            Some(ConfigUpdate::new(&before, &self.delivery))
        };
        self.config_update.get_or_init(compare).as_ref().is_some_and(|update| update.is_lost_to(fault))
    }

    /// Whether its cores have another pod template than those of an earlier revision, which replaces the pods.
    pub(crate) fn replaces_cores_of(&self, old: &Cluster) -> bool {
        let (before, after) = (old.cores(), self.cores());
        let (was, is) = (&before.pod.main.ports, &after.pod.main.ports);
        before.is_persistent != after.is_persistent
            || !was
                .iter()
                .map(|port| (port.name, port.number))
                .eq(is.iter().map(|port| (port.name, port.number)))
            || !changes::have_same_core_fields(&old.emqx, &self.emqx, self.operator)
    }
}

/// Puts a broker into each set of pods of one cluster.
struct Starter<'s> {
    broker: Broker,
    config: &'s Rc<Config>,
    operator: Operator,
    is_running: bool,
    reuse: &'s Reuse,
    previous: Option<Start>,
}

impl Starter<'_> {
    fn start<'a>(
        &mut self,
        PodSet { role, replicas, pod, env, is_persistent }: PodSet<'a>,
    ) -> BrokerPods<'a> {
        let positions = brokers_variables(&env);
        let variables = positions.iter().map(|&position| as_read_by_broker(&env.variables[position]));
        let budget = self.previous.as_ref().map_or(self.config.budget, |previous| previous.budget_after);
        let start = match self.previous.take() {
            _ if !pod.is_started => Start::new(&self.broker, None, Rc::new([]), budget),
            Some(previous) if previous.has_variables(variables.clone()) => previous,
            _ => self.reuse.start(&self.broker, variables, budget),
        };
        let env = Rc::new(env);
        let container = InContainer {
            env: Rc::clone(&env),
            positions,
            operator: Some(self.operator),
            is_running: self.is_running,
        };
        let node = BrokerNode::new(self.broker, Rc::clone(self.config), &start, Some(container));
        self.previous = Some(start);
        BrokerPods::new(role, replicas, pod, env, is_persistent, node)
    }
}

/// The positions of the variables that the broker reads.
pub(super) fn brokers_variables(env: &Environment) -> Vec<usize> {
    (0..env.variables.len()).filter(|&position| env.variables[position].name.starts_with("EMQX_")).collect()
}

/// The role that the operator gives a node bears on nothing else in its start. Without it, both roles can share one.
pub(super) fn as_read_by_broker<'v>(variable: &'v Variable) -> Given<'v> {
    let is_role =
        variable.entry.is_none() && matches!(&*variable.name, "EMQX_NODE__ROLE" | "EMQX_NODE__DB_ROLE");
    (&variable.name, variable.value.as_deref().filter(|_| !is_role), variable.secret_value())
}
