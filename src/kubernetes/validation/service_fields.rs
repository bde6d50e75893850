//! What the API server demands of a Service's fields, each taken alone.

use std::net::IpAddr;

use super::demands::Demand::{self, Fields, Form, Word};
use super::demands::PROTOCOLS;
use crate::kubernetes::names;

pub(super) const SPEC: Demand = Fields(&[
    ("type", Word(&["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"])),
    ("externalTrafficPolicy", Word(&["Cluster", "Local"])),
    ("internalTrafficPolicy", Word(&["Cluster", "Local"])),
    ("sessionAffinity", Word(&["None", "ClientIP"])),
    ("ipFamilyPolicy", Word(&["SingleStack", "PreferDualStack", "RequireDualStack"])),
    ("ipFamilies", Word(&["IPv4", "IPv6"])),
    ("clusterIP", Form(|text| text == "None" || may_be_address(text), "write an IP address, or `None`")),
    ("externalIPs", Form(may_be_address, "write an IP address")),
]);

/// Of a port that the operator's merge keeps.
pub(super) const PORT: Demand = Fields(&[("protocol", Word(PROTOCOLS))]);

pub(super) const LOAD_BALANCER: Demand = Fields(&[
    ("loadBalancerClass", Form(names::is_qualified_name, "write a name such as `example.com/internal`")),
    (
        "loadBalancerSourceRanges",
        Form(may_be_range, "write an address and a prefix length, such as `/32` for one IPv4 address"),
    ),
]);

/// Kubernetes still reads IPv4 addresses with leading zeros, which Rust does not.
fn may_be_address(text: &str) -> bool {
    let octets = || text.split('.').map(|octet| octet.parse::<u8>());
    text.parse::<IpAddr>().is_ok() || octets().count() == 4 && octets().all(|octet| octet.is_ok())
}

fn may_be_range(text: &str) -> bool {
    text.trim().split_once('/').is_some_and(|(address, length)| {
        let longest = if address.contains(':') { 128 } else { 32 };
        may_be_address(address) && length.parse::<u8>().is_ok_and(|length| length <= longest)
    })
}
