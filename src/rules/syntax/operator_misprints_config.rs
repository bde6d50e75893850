use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::parser_findings;
use crate::deployment::Cluster;
use crate::operator::parser::{Fault, FaultKind, Stake};
use crate::operator::{ListenerPort, releases};
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The operator re-prints a value or a key in a form that the broker cannot read, or reads as something else.
    ///
    /// | Written | Printed |
    /// | --- | --- |
    /// | `4MB`, `80%`, `1h30m` | `4""MB`, and so on |
    /// | `0.8`, `1500ms`, `tlsv1.3` | `8e-01`, `1.5s`, `"tlsv1"""3e-01` |
    /// | a triple-quoted string | in plain quotes, with its line breaks and quotes unescaped |
    /// | a string that ends in `\"` | without that quote |
    /// | a quoted key, such as `"t/#"` | without its quotes |
    /// | `foo.bar` | `foo"""."""bar`, which the operator cannot read back to make its Services (2.2.6 to 2.2.18) |
    /// | `60s` or `2h` in a listener | `1m0s`, which does not survive a second print: that transport loses its Service ports (2.2.6 to 2.2.18) |
    ///
    /// Under 2.0, 2.1 and 2.2.6 to 2.2.23 the pods boot from that print, and this is an error. Under 2.2.0 to 2.2.5,
    /// 2.3.0, 2.3.1, and 2.2.24 to 2.2.29 with EMQX below 5.7, only changes to a running cluster are printed. There it
    /// is a warning. It is an error on an update that brings it in, or that changes a setting without mending any such
    /// fault, since the brokers would refuse that change.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.22}
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = 4MB
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.22}
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = "4MB"
    /// ```
    ///
    /// ## Fix
    /// In files only: the value is put in double quotes, on one line, where that keeps its meaning.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/1009>, <https://github.com/emqx/emqx-operator/issues/978>
    Rule::new("operator-misprints-config", Check::Cluster(check)).on(releases::USES_GO_HOCON)
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let operator = cluster.operator;
    let derived = LazyCell::new(|| derived_transports(cluster));
    let loses_a_port = |fault: &Fault| fault.lost_transport.as_deref().is_some_and(|it| derived.contains(it));
    for fault in &cluster.delivery.faults {
        let how = match (fault.kind, fault.stake) {
            (FaultKind::UnreadableValue | FaultKind::UnreadableKey, Stake::HotUpdate) => {
                "in a form that EMQX cannot read, so no change to the config reaches the running brokers"
            }
            (FaultKind::UnreadableValue | FaultKind::UnreadableKey, _) => {
                "in a form that EMQX cannot read, so no new pod will start"
            }
            (FaultKind::ChangedValue, Stake::HotUpdate) => "as another value when the config changes",
            (FaultKind::ChangedValue, _) => "as another value, which is what the brokers get",
            (FaultKind::NotReadBack, _) if operator.is(releases::BEFORE_2_2) => {
                "in a form that its own webhook then refuses"
            }
            (FaultKind::NotReadBack, _) => {
                "in a form that it cannot read back, so it exposes the default ports and makes no dashboard Service"
            }
            (FaultKind::LosesListeners, _) if loses_a_port(fault) => {
                "in a form that it cannot read twice, so the Service gets no port for any listener of that transport"
            }
            _ => continue,
        };
        let message = say!("{} re-prints {} {}", operator, parser_findings::name(fault), how);
        findings.push(if fault.kind == FaultKind::UnreadableKey {
            let help = "use a key that needs no quotes, or set its parent through an `EMQX_*` variable";
            parser_findings::of_fault(cluster, fault, message, help)
        } else {
            parser_findings::of_printed_value(cluster, fault, message)
        });
    }
}

/// Those whose ports come from the config. Ports that the Service template lists stay, whatever the operator reads.
fn derived_transports<'c>(cluster: &'c Cluster) -> BTreeSet<&'c str> {
    let mut transports = BTreeSet::new();
    transports.extend(cluster.listener_ports.kept.iter().filter_map(ListenerPort::transport));
    transports
}
