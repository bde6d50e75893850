//! The variables that the image's entry point and the start script read, before the broker reads any config.

use super::releases::{HARDENS_BINDS, HAS_DEFAULT_LISTENER_ADDRESS, HAS_FEATURE_GATES};
use super::{Broker, Variable};
use crate::report::Certainty;

pub(crate) const SECURITY_PROFILE: &str = "EMQX_SECURITY_PROFILE";
/// The entry point makes the node's name from it. It names no setting.
pub(super) const HOST: &str = "EMQX_HOST";
pub(crate) const FEATURES: &str = "EMQX_FEATURES";
const DEFAULT_ADDRESS: &str = "EMQX_NODE__DEFAULT_LISTENER_ADDRESS";

/// Those that stand for no setting, each with what it does.
#[cfg(feature = "manifest")]
pub(crate) const OWN_VARIABLES: [(&str, &str); 4] = [
    (FEATURES, "the features that the broker starts, from EMQX 6.3"),
    (HOST, "what follows the `@` in the node's name"),
    ("EMQX_NAME", "what stands before the `@` in the node's name"),
    (SECURITY_PROFILE, "`legacy` or `hardened`, from EMQX 6.2.1"),
];

/// The variable over which the script copies this one, whatever their order.
pub(crate) fn copied_over(name: &str) -> Option<&'static str> {
    match name {
        "EMQX_NODE_NAME" => Some("EMQX_NODE__NAME"),
        "EMQX_NODE_COOKIE" => Some("EMQX_NODE__COOKIE"),
        _ => None,
    }
}

/// The position and the value of a variable, if the manifest shows it and it is not empty.
pub(crate) fn value_of<'v>(name: &str, env: &'v [Variable]) -> Option<(usize, &'v str)> {
    let position = env.iter().rposition(|variable| variable.name == name)?;
    Some((position, env[position].value.as_deref().filter(|value| !value.is_empty())?))
}

/// The position of the variable that puts every bind without an address on loopback, if one does.
pub(crate) fn loopback_switch(broker: &Broker, env: &[Variable]) -> Option<usize> {
    let switches = [
        (HARDENS_BINDS, SECURITY_PROFILE, "hardened"),
        (HAS_DEFAULT_LISTENER_ADDRESS, DEFAULT_ADDRESS, "loopback"),
    ];
    let (_, name, word) =
        switches.into_iter().find(|&(releases, ..)| broker.is_in(releases) == Certainty::Always)?;
    value_of(name, env).filter(|(_, value)| value.trim_matches('"') == word).map(|(position, _)| position)
}

/// The position of `EMQX_FEATURES`, if it leaves out the dashboard and with it the REST API.
pub(crate) fn api_switch(broker: &Broker, env: &[Variable]) -> Option<usize> {
    const WITH_API: [&str; 4] = ["full", "dashboard", "metrics", "opentelemetry"];
    let (position, features) =
        value_of(FEATURES, env).filter(|_| broker.is_in(HAS_FEATURE_GATES) == Certainty::Always)?;
    let brings_api = |feature: &str| WITH_API.iter().any(|it| feature.eq_ignore_ascii_case(it));
    (!features.split([',', ' ']).any(brings_api)).then_some(position)
}
