use crate::broker::releases::HAS_DEFAULT_LISTENER_ADDRESS;
use crate::deployment::BrokerPods;
use crate::hocon::Origin;
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};
use crate::settings::Releases;

rule! {
    /// The config sets a key for which the image's entry point sets a variable, and the variable wins.
    ///
    /// Unless the container has them already, the entry point sets `EMQX_RPC__PORT_DISCOVERY` to `manual` and, from 6.3,
    /// `EMQX_NODE__DEFAULT_LISTENER_ADDRESS` to `all`.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config: {data: rpc.port_discovery = stateless}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       env: [{name: EMQX_RPC__PORT_DISCOVERY, value: stateless}]
    /// ```
    Rule::new("config-overridden-by-image", Check::Pod(check))
}

/// Each key, its variable and the entry point's value for it.
const SET_BY_IMAGE: [(&str, &str, &str, Releases); 2] = [
    ("rpc.port_discovery", "EMQX_RPC__PORT_DISCOVERY", "manual", Releases::ALL),
    (
        "node.default_listener_address",
        "EMQX_NODE__DEFAULT_LISTENER_ADDRESS",
        "all",
        HAS_DEFAULT_LISTENER_ADDRESS,
    ),
];

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let node = &pods.node;
    for (key, variable, value, releases) in SET_BY_IMAGE {
        let Some(written) = node.boot.config.at(key).filter(|it| !matches!(it.origin, Origin::Variable(_)))
        else {
            continue;
        };
        let is_overridden = written.as_str().is_some_and(|word| word != value)
            && node.broker.is_in(releases) == Certainty::Always
            && !node.may_have_other_settings();
        if let Some(setting) = node.setting(key, written.origin).filter(|_| is_overridden) {
            let message =
                say!("`{}` has no effect: the image sets it to `{}` through the environment", key, value);
            findings.push(setting.finding(Severity::Warning, message, say!("set `{}` instead", variable)));
        }
    }
}
