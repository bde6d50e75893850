use super::parser_findings;
use crate::operator::parser::{FaultKind, Stake};
use crate::operator::{Cluster, releases};
use crate::report::Finding;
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
    ///
    /// Under 2.0, 2.1 and 2.2.6 to 2.2.23 the pods boot from that print, and this is an error. Under 2.2.0 to 2.2.5,
    /// 2.3.0, 2.3.1, and 2.2.24 to 2.2.29 with EMQX below 5.7, only changes to a running cluster are printed. There it
    /// is a warning, and an error on an update that changes the config, which the brokers would refuse.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.14}
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: |
    ///       mqtt.max_packet_size = 4MB
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.14}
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
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let operator = cluster.operator;
    for fault in cluster.config.faults() {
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
            _ => continue,
        };
        let is_key = fault.kind == FaultKind::UnreadableKey;
        let name = parser_findings::name(fault);
        // The broker does arithmetic on these two before it reads strings as numbers.
        let refuses_quotes =
            ["keepalive_multiplier`", "keepalive_backoff`"].iter().any(|key| name.ends_with(key));
        let fix = if is_key || refuses_quotes {
            None
        } else {
            parser_findings::quotes(&cluster.config, fault.span)
        };
        let help = match fix {
            _ if is_key => "use a key that needs no quotes, or set its parent through an `EMQX_*` variable",
            Some(_) => "put the value in plain double quotes, on one line",
            None => "set it through an `EMQX_*` variable, which the operator leaves alone",
        };
        let message = format!("{operator} re-prints {name} {how}");
        findings.push(parser_findings::of_fault(cluster, fault, message, help).with_fix(fix));
    }
}
