use crate::deployment::Cluster;
use crate::kubernetes::names;
use crate::report::{Finding, Severity, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A listener's name is not valid as the name of a Service port.
    ///
    /// The operator names each port `<type>-<name>` and neither cleans nor shortens it. The broker allows capitals
    /// and `_`; Kubernetes does not, and refuses the whole Service.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.in_cluster.bind = 11883
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       listeners.tcp.in-cluster.bind = 11883
    /// ```
    Rule::new("listener-name-invalid", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for listener in cluster.listener_ports.kept.iter().filter(|listener| !names::is_dns_label(&listener.name))
    {
        let place = cluster.cores().node.place_or_config(listener.origin);
        let message = say!(
            "{} gives the Service port name `{}`, which is not a DNS label, so the API server refuses the Service",
            place.name(&listener.key),
            Shown::name(&listener.name)
        );
        let help = "name it with lower-case letters, digits and `-`, or list its port under another name in \
                    `listenersServiceTemplate`";
        findings.push(place.finding(Severity::Error, &listener.key, message, help));
    }
}
