use std::cell::LazyCell;

use crate::broker::{Bind, ListenerGroup};
use crate::deployment::BrokerPods;
use crate::kubernetes::Pod;
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// A listener is bound to an address that its pod will not have.
    ///
    /// A pod gets its address when it starts, so that of a former host or of a load balancer cannot be bound. An MQTT
    /// listener that fails to start stops the node.
    ///
    /// It is an error for an MQTT listener of several pods, which cannot all have that address. It is a warning if the
    /// template has annotations, sysctls or other containers, by which a pod can be given an address.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.bind = "192.168.1.20:1883"
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.default.bind = "0.0.0.0:1883"
    /// ```
    Rule::new("foreign-bind", Check::Pod(check))
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let (node, may_get_an_address) = (&pods.node, LazyCell::new(|| may_get_an_address(&pods.pod)));
    for listener in node.boot.listeners.iter().filter(|it| it.enabled != Certainty::Never) {
        let Bind::At { address: Some(address), port } = listener.bind else { continue };
        let address = address.to_canonical();
        if address.is_unspecified() || address.is_loopback() || address.is_multicast() {
            continue;
        }
        let key = listener.key() + ".bind";
        let Some(setting) = node.setting(&key, listener.bind_origin) else { continue };
        let is_proven = listener.group == ListenerGroup::Mqtt
            && listener.enabled == Certainty::Always
            && pods.replicas.is_some_and(|count| count > 1)
            && !node.may_have_other_settings()
            && !*may_get_an_address;
        let (severity, outcome) = if is_proven {
            (Severity::Error, "which the pods do not have: EMQX will not start")
        } else {
            (Severity::Warning, "so the listener starts only in a pod that has it")
        };
        let message = say!("{} names a fixed address, {}", setting.name(), outcome);
        findings.push(setting.finding(severity, message, say!("bind \"0.0.0.0:{}\"", port)));
    }
}

fn may_get_an_address(pod: &Pod) -> bool {
    pod.metadata.has_annotations()
        || pod.has_sysctls()
        || !pod.others.is_empty()
        || pod.metadata.asks_for_injection()
}
