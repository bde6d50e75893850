//! The forms of name that Kubernetes accepts.

pub(crate) const MAX_LABEL: usize = 63;

fn has_alphanumeric_ends(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.ends_with(|c: char| c.is_ascii_alphanumeric())
}

fn is_dns_word(name: &str) -> bool {
    has_alphanumeric_ends(name)
        && name.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-')
}

/// RFC 1123: the names of Service ports, containers and volumes.
pub(crate) fn is_dns_label(name: &str) -> bool {
    name.len() <= MAX_LABEL && is_dns_word(name)
}

pub(crate) fn is_dns_subdomain(name: &str) -> bool {
    name.len() <= 253 && name.split('.').all(is_dns_word)
}

/// The names of container ports, which probes and `targetPort` refer to.
pub(crate) fn is_port_name(name: &str) -> bool {
    name.len() <= 15
        && is_dns_word(name)
        && !name.contains("--")
        && name.bytes().any(|b| b.is_ascii_lowercase())
}

pub(crate) fn is_label_value(value: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    value.is_empty()
        || value.len() <= MAX_LABEL && has_alphanumeric_ends(value) && value.bytes().all(is_allowed)
}

/// The keys of labels, and load balancer classes.
pub(crate) fn is_qualified_name(name: &str) -> bool {
    let (prefix, name) = name.split_once('/').map_or((None, name), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

/// The labels that the kubelet or a cloud provider puts on every node.
pub(crate) const NODE_LABELS: [&str; 6] = [
    "kubernetes.io/hostname",
    "kubernetes.io/arch",
    "kubernetes.io/os",
    "topology.kubernetes.io/zone",
    "topology.kubernetes.io/region",
    "node.kubernetes.io/instance-type",
];
