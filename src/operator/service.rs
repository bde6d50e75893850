//! The Services that the operator makes: a template's ports, then the derived ones.

use std::collections::BTreeSet;

use super::{Operator, Pods, releases};
use crate::broker::Listener;
use crate::hocon::Origin;
use crate::resource::{Part, ServiceTemplate};

pub(crate) struct Service<'a> {
    pub template: ServiceTemplate<'a>,
    pub ports: Vec<Port<'a>>,
    /// Ports that the merge dropped, because an earlier one had their name or number.
    pub dropped: Vec<Port<'a>>,
}

#[derive(Clone)]
pub(crate) struct Port<'a> {
    pub name: String,
    pub protocol: String,
    /// `None` if the manifest does not show it.
    pub number: Option<i32>,
    pub target: Target,
    pub source: PortSource<'a>,
}

/// The port of the pod that a Service port leads to.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Target {
    Number(i32),
    Name(String),
    Unknown,
}

#[derive(Clone)]
pub(crate) enum PortSource<'a> {
    Template(Part<'a>),
    /// `bind` is where the listener's bind is set, if anywhere.
    Listener {
        key: String,
        origin: Origin,
        bind: Option<Origin>,
    },
    Dashboard,
    /// One of the four ports that stand in when no listener is enabled.
    Fallback,
}

impl<'a> Port<'a> {
    pub(super) fn derived(name: String, is_udp: bool, number: Option<i32>, source: PortSource<'a>) -> Self {
        let protocol = if is_udp { "UDP" } else { "TCP" }.to_owned();
        Self { name, protocol, number, target: number.map_or(Target::Unknown, Target::Number), source }
    }

    fn written(part: Part<'a>) -> Self {
        let read = |number: &Part| if number.is_set() { number.integer()?.try_into().ok() } else { Some(0) };
        let (number, written_target) = (read(&part.get("port")), part.get("targetPort"));
        let target = match (written_target.text(), read(&written_target)) {
            (Some(""), _) | (_, Some(0)) => number.map_or(Target::Unknown, Target::Number),
            (Some(name), _) => Target::Name(name.to_owned()),
            (_, other) => other.map_or(Target::Unknown, Target::Number),
        };
        let protocol = part.get("protocol");
        Self {
            name: part.json["name"].as_str().unwrap_or_default().to_owned(),
            protocol: protocol
                .json
                .as_str()
                .filter(|protocol| !protocol.is_empty())
                .unwrap_or("TCP")
                .to_owned(),
            number,
            // Without its protocol, no listener can be said to be the one.
            target: if protocol.is_unknown() { Target::Unknown } else { target },
            source: PortSource::Template(part),
        }
    }

    pub(crate) fn is_udp(&self) -> bool {
        self.protocol == "UDP"
    }

    /// Whether the manifest shows that this port leads to that listener of these pods.
    pub(crate) fn leads_to(&self, listener: &Listener, pods: &Pods) -> bool {
        let target = match &self.target {
            Target::Number(number) => Some(*number),
            Target::Name(name) => pods.port_named(name).flatten(),
            Target::Unknown => None,
        };
        target.is_some() && target == listener.port().map(i32::from) && self.is_udp() == listener.is_udp()
    }

    /// The entry of the template's `ports`, if the port is one.
    pub(crate) fn entry(&self) -> Option<&Part<'a>> {
        if let PortSource::Template(part) = &self.source { Some(part) } else { None }
    }
}

impl<'a> Service<'a> {
    /// `None` if the operator makes no Service.
    pub(super) fn new(
        template: ServiceTemplate<'a>,
        derived: Vec<Port<'a>>,
        operator: Operator,
    ) -> Option<Self> {
        if !template.is_enabled() {
            return None;
        }
        let written =
            if template.spec.has("ports") { template.spec.get("ports").items() } else { Vec::new() };
        let mut merge = Merge::new(operator);
        let (ports, dropped): (Vec<_>, _) = written
            .into_iter()
            .map(Port::written)
            .chain(derived)
            .partition(|port| merge.keeps(&port.name, port.number));
        Some(Self { template, ports, dropped })
    }

    /// The ports that come from the template, each with its entry there.
    pub(crate) fn written(&self) -> impl Iterator<Item = (&Port<'a>, &Part<'a>)> {
        self.ports.iter().map_while(|port| Some((port, port.entry()?)))
    }

    /// The ports of these pods that the Service leads to.
    pub(crate) fn reachable(&self, pods: &Pods) -> Reachable {
        let mut reachable = Reachable { ports: BTreeSet::new(), has_unknown: false };
        for port in &self.ports {
            let target = match &port.target {
                Target::Number(number) => Some(*number),
                Target::Name(name) => pods.port_named(name).unwrap_or(Some(0)),
                Target::Unknown => None,
            };
            reachable.has_unknown |= target.is_none() && port.entry().is_some();
            reachable.ports.extend(target.map(|number| Reachable::address(number, port.is_udp())));
        }
        reachable
    }
}

pub(crate) struct Reachable {
    ports: BTreeSet<i32>,
    /// A port of the template may lead anywhere.
    has_unknown: bool,
}

impl Reachable {
    /// Whether clients of the Service get, or may get, to this listener.
    pub(crate) fn includes(&self, listener: &Listener) -> bool {
        self.has_unknown
            || listener
                .port()
                .is_none_or(|port| self.ports.contains(&Self::address(port.into(), listener.is_udp())))
    }

    fn address(number: i32, is_udp: bool) -> i32 {
        if is_udp { !number } else { number }
    }
}

/// The operator's merge of port lists, for Services and containers alike. It takes no notice of protocols.
pub(super) struct Merge {
    by_number: bool,
    names: BTreeSet<String>,
    numbers: BTreeSet<i32>,
}

impl Merge {
    pub(super) fn new(operator: Operator) -> Self {
        Self {
            by_number: !operator.is(releases::MERGES_PORTS_BY_NAME),
            names: BTreeSet::new(),
            numbers: BTreeSet::new(),
        }
    }

    pub(super) fn keeps(&mut self, name: &str, number: Option<i32>) -> bool {
        let number = number.filter(|_| self.by_number);
        if self.names.contains(name) || number.is_some_and(|number| self.numbers.contains(&number)) {
            return false;
        }
        self.names.insert(name.to_owned());
        self.numbers.extend(number);
        true
    }
}
