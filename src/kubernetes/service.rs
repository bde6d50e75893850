//! A Service as it will be made.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::container::port_number;
use super::{Metadata, Part, Text, TextMap};
use crate::report::{Edit, Field};

pub(crate) struct Service<'a> {
    /// The template.
    pub field: Field,
    pub metadata: Metadata<'a>,
    pub spec: ServiceSpec<'a>,
    /// The written ones first.
    pub ports: Vec<ServicePort<'a>>,
}

#[derive(Clone)]
pub(crate) struct ServiceSpec<'a>(pub(super) Part<'a>);

#[derive(Clone)]
pub(crate) struct ServicePort<'a> {
    /// Empty if it has none.
    pub name: Cow<'a, str>,
    pub protocol: &'a str,
    /// `None` if the manifest does not show it.
    pub number: Option<i32>,
    pub target: Target<'a>,
    /// `None` if whatever makes the Service adds it.
    pub(super) part: Option<Part<'a>>,
}

/// The port of the pod that a Service port leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target<'a> {
    Number(i32),
    Name(&'a str),
    Unknown,
}

impl<'a> Service<'a> {
    pub(crate) fn read(template: &Part<'a>) -> Self {
        let spec = template.get("spec");
        Self {
            field: template.field.clone(),
            metadata: Metadata::of(template),
            ports: spec.list("ports").into_iter().map(ServicePort::read).collect(),
            spec: ServiceSpec(spec),
        }
    }

    /// The ports that the manifest lists, each with its field.
    pub(crate) fn written_ports(&self) -> impl Iterator<Item = (&ServicePort<'a>, &Field)> {
        self.ports.iter().map_while(|port| Some((port, port.field()?)))
    }

    /// The edit that lists the supplied ports after the written ones. `None` if one of them has no number.
    pub(crate) fn listing_of_ports(&self) -> Option<Edit> {
        let listed = |port: &ServicePort| {
            let number = port.number.filter(|&number| number > 0)?;
            Some(json!({"name": port.name, "port": number, "protocol": port.protocol, "targetPort": number}))
        };
        let written = self.spec.0.json["ports"].as_array().into_iter().flatten().cloned().map(Some);
        let all: Option<Vec<Value>> =
            written.chain(self.ports.iter().filter(|port| port.part.is_none()).map(listed)).collect();
        Some(Edit::Set(self.spec.field("ports"), all?.into()))
    }
}

impl<'a> ServiceSpec<'a> {
    /// One of its fields, to point at where it is or would be written.
    pub(crate) fn field(&self, key: &'static str) -> Field {
        self.0.field.key(key)
    }

    /// `type`, or its default.
    pub(crate) fn service_type(&self) -> Option<&'a str> {
        self.0
            .find("type")
            .filter(|written| !written.is_empty())
            .map_or(Some("ClusterIP"), |written| written.text())
    }

    pub(crate) fn is_load_balancer(&self) -> bool {
        self.0.json["type"] == "LoadBalancer"
    }

    /// Whether clients outside the cluster can reach it.
    pub(crate) fn is_external(&self) -> bool {
        self.is_load_balancer() || self.0.json["type"] == "NodePort"
    }

    /// The field by which it surely gets an IPv6 address, if one does.
    pub(crate) fn ipv6_demand(&self) -> Option<Field> {
        let lists_it =
            |families: &Part| families.json.as_array().is_some_and(|all| all.iter().any(|it| it == "IPv6"));
        let requires_it = || self.0.find("ipFamilyPolicy").filter(|policy| policy.json == "RequireDualStack");
        self.0.find("ipFamilies").filter(lists_it).or_else(requires_it).map(|part| part.field)
    }

    pub(crate) fn load_balancer_class(&self) -> Text<'a> {
        self.0.get("loadBalancerClass").into()
    }

    pub(crate) fn cluster_ip(&self) -> Text<'a> {
        self.0.get("clusterIP").into()
    }

    /// The field that names its address, if one does.
    pub(crate) fn address_field(&self) -> Option<Field> {
        let mut written = ["clusterIP", "clusterIPs"].into_iter().filter_map(|key| self.0.find(key));
        written.find(|part| !part.is_empty()).map(|part| part.field)
    }

    /// The port on which a load balancer asks each node, if it does. It is 0 if the API server chooses it.
    pub(crate) fn health_check_port(&self) -> Option<i32> {
        let has_one = self.is_load_balancer() && self.0.json["externalTrafficPolicy"] == "Local";
        port_number(&self.0.json["healthCheckNodePort"]).filter(|_| has_one)
    }

    pub(crate) fn allocates_node_ports(&self) -> bool {
        self.0.json["allocateLoadBalancerNodePorts"] != false
    }

    pub(crate) fn selector(&self) -> Option<TextMap<'a>> {
        self.0.find("selector").map(TextMap)
    }
}

impl<'a> ServicePort<'a> {
    pub(crate) fn supplied(name: Cow<'a, str>, is_udp: bool, number: Option<i32>) -> Self {
        let protocol = if is_udp { "UDP" } else { "TCP" };
        Self { name, protocol, number, target: number.map_or(Target::Unknown, Target::Number), part: None }
    }

    fn read(part: Part<'a>) -> Self {
        let (number, written_target) = (port_number(&part.json["port"]), part.get("targetPort"));
        let protocol = Text::from(part.get("protocol"));
        let target = match (written_target.text(), port_number(written_target.json)) {
            // Without its protocol, nothing in the pod can be said to be the one.
            _ if protocol.is_left_to_flux() => Target::Unknown,
            (Some(""), _) | (_, Some(0)) => number.map_or(Target::Unknown, Target::Number),
            (Some(name), _) => Target::Name(name),
            (_, other) => other.map_or(Target::Unknown, Target::Number),
        };
        Self {
            name: part.json["name"].as_str().unwrap_or_default().into(),
            protocol: protocol.as_written.filter(|protocol| !protocol.is_empty()).unwrap_or("TCP"),
            number,
            target,
            part: Some(part),
        }
    }

    /// Its entry in `ports`, if it is written.
    pub(crate) fn field(&self) -> Option<&Field> {
        self.part.as_ref().map(|part| &part.field)
    }

    pub(crate) fn is_udp(&self) -> bool {
        self.protocol == "UDP"
    }

    pub(crate) fn has_node_port(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.has("nodePort") && part.json["nodePort"] != 0)
    }
}
