//! The pods of one role, and what the broker in them will do.

use super::container_ports::{self, DEFAULT_DASHBOARD_PORT};
use super::{Config, DashboardPort, Environment, Operator, env, layout, releases};
use crate::broker::{self, Bind, Boot, Broker, Listener, Variable};
use crate::hocon::{Budget, Node, Origin, Value};
use crate::report::Certainty;
use crate::resource::{ApiVersion, Emqx, Part, Role, Template};

pub(crate) struct Pods<'a> {
    pub role: Role,
    pub template: Template<'a>,
    /// `None` if the manifest does not show it.
    pub replicas: Option<i64>,
    /// The name and number of each port of the broker's container.
    pub ports: Vec<(String, Option<i32>)>,
    pub env: Environment<'a>,
    /// `None` if the config cannot be read, and for a set of no replicants.
    pub boot: Option<Boot>,
}

/// What the pods of both roles are made from.
pub(super) struct Blueprint<'b, 'a> {
    pub emqx: &'b Emqx<'a>,
    pub operator: Operator,
    pub broker: &'b Broker,
    pub config: &'b Config<'a>,
    pub dashboard: &'b [DashboardPort],
}

impl<'a> Blueprint<'_, 'a> {
    /// `None` if the operator makes no set of replicants.
    pub(super) fn pods(&self, role: Role, budget: &mut Budget) -> Option<Pods<'a>> {
        let template = self.emqx.template(role);
        let replicas = template.replicas(self.operator.version);
        let makes_empty_set = self.operator.is(releases::MAKES_EMPTY_REPLICA_SET)
            && self.emqx.api == ApiVersion::V2beta1
            && template.spec.has("replicas");
        let is_idle = role == Role::Replicant && replicas.is_some_and(|count| count <= 0);
        if is_idle && !(replicas == Some(0) && makes_empty_set) {
            return None;
        }
        let ports = container_ports::container_ports(&template, self.dashboard, self.operator);
        let mut injected = env::injected(self.emqx, role, self.operator);
        injected.extend(self.dashboard.iter().filter_map(|port| self.dashboard_variable(port, &ports)));
        let env = Environment::new(&template, injected);
        let boot = self
            .config
            .root()
            .filter(|_| !is_idle)
            .map(|root| broker::boot(self.broker, self.file(root), &env.variables, budget));
        Some(Pods { role, template, replicas, ports, env, boot })
    }

    fn dashboard_variable(&self, port: &DashboardPort, ports: &[(String, Option<i32>)]) -> Option<Variable> {
        if !self.operator.is(releases::INJECTS_DASHBOARD_BIND) {
            return None;
        }
        let number = if self.operator.is(releases::KNOWS_DASHBOARD_HTTPS) {
            ports.iter().find(|(name, _)| name == port.name)?.1
        } else {
            port.number
        };
        Some(Variable { name: port.variable.to_owned(), value: number.map(|number| number.to_string()) })
    }

    /// The config with what the operator writes before it. Its four listener binds are the broker's own defaults.
    fn file(&self, root: &Node) -> Node {
        let mut file = broker::copy_for_boot(root);
        if !self.operator.is(releases::INJECTS_DASHBOARD_BIND) {
            set_if_absent(
                &mut file,
                "dashboard.listeners.http.bind",
                Value::Integer(DEFAULT_DASHBOARD_PORT.into()),
            );
        }
        if self.operator.is(releases::BEFORE_2_2) {
            for (key, text) in [
                ("node.data_dir", "data"),
                ("cluster.discovery_strategy", "dns"),
                ("cluster.dns.record_type", "srv"),
            ] {
                set_if_absent(&mut file, key, Value::String(text.into()));
            }
        }
        file
    }
}

fn set_if_absent(node: &mut Node, dotted: &str, value: Value) {
    let Value::Object(object) = &mut node.value else { return };
    let Some((key, rest)) = dotted.split_once('.') else {
        if object.get(dotted).is_none() {
            object.insert(dotted, Node::new(value, Origin::Default));
        }
        return;
    };
    if object.get(key).is_none() {
        object.insert(key, Node::empty_object(Origin::Default));
    }
    if let Some(child) = object.get_mut(key) {
        set_if_absent(child, rest, value);
    }
}

impl Pods<'_> {
    /// The config with the environment applied.
    pub(crate) fn config(&self) -> Option<&Node> {
        self.boot.as_ref().map(|boot| &boot.config)
    }

    pub(crate) fn listeners(&self) -> &[Listener] {
        self.boot.as_ref().map_or(&[], |boot| &boot.listeners)
    }

    /// The listener at a path such as `listeners.tcp.default`.
    pub(crate) fn listener(&self, key: &str) -> Option<&Listener> {
        self.listeners().iter().find(|listener| key.ends_with(&listener.name) && listener.key() == key)
    }

    /// The port of the broker's container that has this name: its number, if the manifest shows it.
    pub(crate) fn port_named(&self, name: &str) -> Option<Option<i32>> {
        self.ports.iter().find(|(own, _)| own == name).map(|&(_, number)| number)
    }

    /// Whether any container of the pod has a port of this name.
    pub(crate) fn has_port_named(&self, name: &str) -> bool {
        let has_it =
            |container: &Part| container.get("ports").items().iter().any(|port| port.json["name"] == name);
        self.port_named(name).is_some() || self.template.other_containers().iter().any(has_it)
    }

    /// False only if the manifest shows that neither the broker nor a container beside it listens there.
    pub(crate) fn may_listen_on(&self, port: i32, is_udp: bool) -> bool {
        let serves = |listener: &Listener| {
            let is_there =
                listener.port().map_or(listener.bind == Bind::Unknown, |own| i32::from(own) == port);
            is_there && listener.enabled != Certainty::Never && listener.is_udp() == is_udp
        };
        let is_sidecar = |container: &Part| container.json["restartPolicy"] == "Always";
        self.boot.is_none()
            || self.listeners().iter().any(serves)
            || layout::CLUSTER_PORTS.contains(&port)
            || !self.template.list("extraContainers").is_empty()
            || self.template.list("initContainers").iter().any(is_sidecar)
    }

    /// Operator 3 puts its own readiness probe on cores, unless theirs is an HTTP GET of another path than `/status`.
    pub(crate) fn has_probe_replaced(&self, probe: &Part, operator: Operator) -> bool {
        let is_readiness = std::ptr::eq(probe.json, &self.template.spec.json["readinessProbe"]);
        let is_kept = probe.has("httpGet") && probe.json["httpGet"]["path"] != "/status";
        operator.is(releases::FROM_3) && self.role == Role::Core && is_readiness && !is_kept
    }

    /// Whether the template asks a webhook, such as that of Istio or Vault, for containers and files of its own.
    pub(crate) fn may_be_injected(&self) -> bool {
        let metadata = &self.template.whole.json["metadata"];
        let keys = ["annotations", "labels"]
            .into_iter()
            .filter_map(|map| metadata[map].as_object())
            .flat_map(|map| map.keys());
        keys.into_iter().any(|key| key.contains("inject") || key.contains("sidecar"))
    }
}
