//! The pods of one role, and what the broker in them will do.

use super::container_ports::{self, DEFAULT_DASHBOARD_PORT};
use super::{Config, DashboardPort, Environment, Operator, env, releases};
use crate::broker::{self, Boot, Broker, Listener, Variable};
use crate::hocon::{Node, Origin, Value};
use crate::resource::{Emqx, Role, Template};

pub(crate) struct Pods<'a> {
    pub role: Role,
    pub template: Template<'a>,
    /// `None` if the manifest does not show it.
    pub replicas: Option<i64>,
    /// The name and number of each port of the broker's container.
    pub ports: Vec<(String, Option<i32>)>,
    pub env: Environment<'a>,
    /// `None` if the config cannot be read.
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
    /// `None` if there are no replicants.
    pub(super) fn pods(&self, role: Role) -> Option<Pods<'a>> {
        let template = self.emqx.template(role);
        let replicas = template.replicas(self.operator.version);
        if role == Role::Replicant && replicas.is_some_and(|count| count <= 0) {
            return None;
        }
        let ports = container_ports::container_ports(&template, self.dashboard, self.operator);
        let mut injected = env::injected(self.emqx, role, self.operator);
        injected.extend(self.dashboard.iter().filter_map(|port| self.dashboard_variable(port, &ports)));
        let env = Environment::new(&template, injected);
        let boot = self.config.root().map(|root| broker::boot(self.broker, self.file(root), &env.variables));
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
        let mut file = root.clone();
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
}
