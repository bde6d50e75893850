//! What the API server demands of a Service's fields, each taken alone.

use std::net::IpAddr;

use super::demands::Demand::{self, All, Between, Fields, Form, Never, Word};
use super::demands::{PROTOCOLS, is_blank};
use crate::kubernetes::names;

pub(super) const TYPES: &[&str] = &["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"];

pub(super) const SPEC: Demand = Fields(&[
    ("type", Word(TYPES)),
    ("externalTrafficPolicy", Word(&["Cluster", "Local"])),
    ("internalTrafficPolicy", Word(&["Cluster", "Local"])),
    ("trafficDistribution", Word(&["PreferClose", "PreferSameZone", "PreferSameNode"])),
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

pub(super) const EXTERNAL_NAME: Demand = All(&[
    Never(
        |spec| is_blank(&spec["externalName"]),
        "this has no `externalName`",
        "set it, or choose another `type`",
    ),
    Fields(&[(
        "externalName",
        Form(
            |name| names::is_dns_subdomain(name.strip_suffix('.').unwrap_or(name)),
            "write a host name in lower case, without a scheme or a port",
        ),
    )]),
]);

/// With any other `sessionAffinity` the API server drops these settings unread.
pub(super) const CLIENT_AFFINITY: Demand = Fields(&[(
    "sessionAffinityConfig",
    Fields(&[("clientIP", Fields(&[("timeoutSeconds", Between(1, 86_400))]))]),
)]);

/// Kubernetes still reads IPv4 addresses with leading zeros, which Rust does not.
fn may_be_address(text: &str) -> bool {
    let octets = || text.split('.').map(|octet| octet.parse::<u8>());
    text.parse::<IpAddr>().is_ok() || octets().count() == 4 && octets().all(|octet| octet.is_ok())
}

pub(super) fn may_be_range(text: &str) -> bool {
    text.trim().split_once('/').is_some_and(|(address, length)| {
        let longest = if address.contains(':') { 128 } else { 32 };
        may_be_address(address) && length.parse::<u8>().is_ok_and(|length| length <= longest)
    })
}
