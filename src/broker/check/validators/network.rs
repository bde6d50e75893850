//! Validators of addresses and socket options.

use super::{Validation, each, text_must};
use crate::broker::bind;
use crate::hocon::Node;

fn is_port(text: &str) -> bool {
    text.trim().parse::<u16>().is_ok()
}

/// Whether a port may be left out differs by setting, so that passes.
fn is_server(server: &str) -> bool {
    let is_host = |host: &str| !is_port(host) && !host.trim().contains(' ');
    match server.split(':').filter(|part| !part.is_empty()).collect::<Vec<_>>()[..] {
        _ if server.contains('[') => true,
        [host] => is_host(host),
        [host, port] => is_host(host) && is_port(port),
        _ => false,
    }
}

fn are_servers(text: &str, is_valid: &dyn Fn(&str) -> bool) -> bool {
    !text.is_empty() && text.split(',').map(str::trim).filter(|server| !server.is_empty()).all(is_valid)
}

pub(in crate::broker) fn servers(node: &Node) -> Validation {
    text_must(node, &|text| are_servers(text, &is_server), "\"host:port\", with no scheme or path")
}

/// For the settings of which some take a scheme.
pub(in crate::broker) fn servers_with_scheme(node: &Node) -> Validation {
    text_must(
        node,
        &|text| are_servers(text, &|server| server.contains("://") || is_server(server)),
        "\"host:port\"",
    )
}

pub(in crate::broker) fn http_url(node: &Node) -> Validation {
    let is_url =
        |text: &str| (text.starts_with("http:") || text.starts_with("https:")) && !text.contains(' ');
    text_must(node, &is_url, "a URL that starts with http:// or https://")
}

fn is_network(text: &str) -> bool {
    let (address, prefix) = text.split_once('/').unwrap_or((text, "0"));
    let fits = |bits: u8| prefix.parse::<u8>().is_ok_and(|prefix| prefix <= bits);
    bind::address(address).is_some_and(|address| fits(if address.is_ipv4() { 32 } else { 128 }))
}

pub(in crate::broker) fn networks(node: &Node) -> Validation {
    each(node, &|network| {
        text_must(network, &|text| is_network(text.trim()), "a network such as \"10.0.0.0/8\"")
    })
}

pub(in crate::broker) fn access_rules(node: &Node) -> Validation {
    let is_rule = |rule: &str| match rule.split_whitespace().collect::<Vec<_>>()[..] {
        ["allow" | "deny", network] => network == "all" || is_network(network),
        _ => false,
    };
    let description = "allow or deny and then a network or all, such as \"allow 10.0.0.0/8\"";
    each(node, &|rules| text_must(rules, &|text| text.split(',').all(is_rule), description))
}

pub(in crate::broker) fn tcp_keepalive(node: &Node) -> Validation {
    let is_keepalive = |text: &str| {
        let parts = text.split([',', ' ']).filter(|part| !part.is_empty());
        let numbers: Vec<u32> = parts.map(|part| part.trim().parse().unwrap_or(0)).collect();
        text == "none" || matches!(numbers[..], [1..=72_000, 1..=750, 1..=90])
    };
    text_must(node, &is_keepalive, "none, or idle seconds, interval and probes, such as \"240,30,5\"")
}
