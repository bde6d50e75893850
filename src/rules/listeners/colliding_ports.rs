use std::net::{IpAddr, Ipv4Addr};

use crate::broker::{Bind, DISTRIBUTION_PORT, Listener};
use crate::deployment::BrokerNode;
use crate::hocon::Origin;
use crate::report::{Certainty, Finding, Fingerprint, Severity, Shown, say};
use crate::rules::{Check, Rule};
use crate::sorting::positions_in_order;

rule! {
    /// Two listeners of one node bind the same port.
    ///
    /// The config check does not notice. The second bind fails, which stops the node, or for a gateway
    /// leaves the gateway down. A new listener without `bind` gets its type's default port, which the
    /// listener named `default` already has. The dashboard counts too, as do the cluster's own ports: 4370,
    /// and 5369 for RPC. Only the same protocol on overlapping addresses collides.
    ///
    /// This is a warning if input that the manifest does not show may move or disable one of them, and if
    /// they collide only on a dual-stack socket.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.internal.bind = 1883
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.internal.bind = 11883
    /// ```
    Rule::new("colliding-ports", Check::Node(check))
}

/// A port with more listeners than this has a finding among the first of them, unless all have addresses of their own.
const MOST_COMPARED: usize = 16;

struct Socket<'b> {
    /// The protocol and the port.
    slot: (bool, u16),
    address: IpAddr,
    /// `Err` names a use of the node's own.
    owner: Result<&'b Listener, &'static str>,
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let mut sockets = own_sockets(node);
    // The one that is blamed is the later one, so defaults come first.
    for is_written in [false, true] {
        let listeners = node.boot.listeners.iter().filter(|it| it.enabled != Certainty::Never);
        for listener in listeners.filter(|it| origin(node, it).is_some() == is_written) {
            if let Bind::At { address, port: port @ 1.. } = listener.bind {
                let address = address.unwrap_or(Ipv4Addr::UNSPECIFIED.into());
                sockets.push(Socket { slot: (listener.is_udp(), port), address, owner: Ok(listener) });
            }
        }
    }
    let order = positions_in_order(sockets.len(), &|one, other| sockets[one].slot.cmp(&sockets[other].slot));
    let sorted: Vec<&Socket> = order.into_iter().map(|position| &sockets[position]).collect();
    for group in sorted.chunk_by(|one, next| one.slot == next.slot) {
        for (at, later) in group.iter().enumerate() {
            findings.extend(
                group[..at].iter().take(MOST_COMPARED).find_map(|earlier| finding(node, earlier, later)),
            );
        }
    }
}

fn own_sockets(node: &BrokerNode) -> Vec<Socket<'static>> {
    let is_in_image = node.container.is_some();
    let ports = [
        (is_in_image.then_some(DISTRIBUTION_PORT), "Erlang distribution"),
        (node.boot.rpc_port(is_in_image), "the cluster's RPC"),
    ];
    let socket = |(port, owner): (Option<u16>, _)| {
        Some(Socket { slot: (false, port?), address: Ipv4Addr::UNSPECIFIED.into(), owner: Err(owner) })
    };
    ports.into_iter().filter_map(socket).collect()
}

/// Where the user set the listener's port, or else the listener.
fn origin(node: &BrokerNode, listener: &Listener) -> Option<Origin> {
    let origin = match listener.bind_origin {
        Origin::Default if listener.name != "default" => listener.node(&node.boot.config)?.origin,
        origin => origin,
    };
    node.is_written(origin).then_some(origin)
}

fn overlap(node: &BrokerNode, one: &Socket, other: &Socket) -> Certainty {
    if one.address.is_ipv4() == other.address.is_ipv4() {
        return Certainty::of(
            one.address == other.address || one.address.is_unspecified() || other.address.is_unspecified(),
        );
    }
    let six = if one.address.is_ipv6() { one } else { other };
    let settings = six.owner.ok().and_then(|listener| listener.node(&node.boot.config));
    let is_dual_stack = six.address.is_unspecified()
        && settings.and_then(|it| it.get("ipv6_v6only")?.as_bool()) != Some(true);
    Certainty::of(is_dual_stack).and(Certainty::Maybe)
}

fn finding(node: &BrokerNode, earlier: &Socket, later: &Socket) -> Option<Finding> {
    let listener = later.owner.ok()?;
    let runs = |socket: &Socket| socket.owner.map_or(Certainty::Always, |it| it.enabled);
    // Several QUIC listeners may share a port.
    let is_quic = |socket: &Socket| socket.owner.is_ok_and(|it| it.transport == "quic");
    let can_share = if is_quic(earlier) && is_quic(later) { Certainty::Maybe } else { Certainty::Always };
    let severity =
        match overlap(node, earlier, later).and(runs(earlier)).and(runs(later)).and(can_share).severity()? {
            Severity::Error if earlier.owner.is_ok_and(|it| it.bind_origin == Origin::Default) => {
                node.unless_set_elsewhere()
            }
            severity => severity,
        };
    let is_implicit = listener.bind_origin == Origin::Default;
    let key = if is_implicit { listener.key() } else { listener.key() + ".bind" };
    let setting = node.setting(&key, origin(node, listener)?)?;
    let holder = earlier.owner.map_or_else(Shown::from, |it| say!("`{}`", Shown::name(&it.key())));
    let takes = if is_implicit { "has no `bind`, so it takes" } else { "takes" };
    let verb = if severity == Severity::Error { "will" } else { "may" };
    let message = say!(
        "{} {} port {}, which {} uses too: one of them {} fail to start",
        setting.name(),
        takes,
        later.slot.1,
        holder,
        verb
    );
    let help = match earlier.owner {
        Ok(it) if !it.name.is_empty() => {
            say!("choose another port, or set `{}.enable = false`", Shown::name(&it.key()))
        }
        _ => "choose another port".into(),
    };
    // Without their names, since renaming one of them does no new harm.
    let kind = |socket: &Socket| Fingerprint::of(socket.owner.map(|it| &it.transport));
    Some(
        setting.finding(severity, message, help).about_clash((later.slot, kind(earlier).beside(kind(later)))),
    )
}
