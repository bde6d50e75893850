use super::parser_findings::{self, USE_SLASHES, WRITE_WHOLE_ARRAY};
use crate::deployment::Cluster;
use crate::operator::parser::{FaultKind, Stake};
use crate::operator::releases;
use crate::report::{Finding, say};
use crate::rules::{Check, Rule};

rule! {
    /// The operator's own HOCON parser loses or misreads a setting, and acts on what it read.
    ///
    /// A `#` comment swallows the next line if it ends in a space or CRLF or has `//` in it, as any URL does; with
    /// `/*` or a lone backtick it swallows more. A key such as `authentication.1` loses its first segment, a string
    /// that goes on in the next line loses the rest, and an `include` is dropped.
    ///
    /// This is an error where the pods boot from the operator's print of the config (2.0, 2.1 and 2.2.6 to 2.2.23),
    /// and where it changes a port that the operator uses. It is a warning where only changes to a running cluster are
    /// printed (see `operator-misprints-config`), and it is not reported where nothing comes of it.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.14}
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: |
    ///       # see https://example.com/limits
    ///       mqtt.max_inflight = 64
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {operatorVersion: 2.2.14}
    /// spec:
    ///   image: emqx/emqx:5.5.1
    ///   config:
    ///     data: |
    ///       // see https://example.com/limits
    ///       mqtt.max_inflight = 64
    /// ```
    ///
    /// ## Fix
    /// In files only: the comment is started with `//`, which both parsers read alike.
    Rule::new("operator-misreads-config", Check::Cluster(check)).on(releases::USES_GO_HOCON)
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for fault in &cluster.delivery.faults {
        let name = || parser_findings::name(fault);
        let (what, help) = match fault.kind {
            FaultKind::RunawayComment => (say!("takes {} for part of this comment", name()), USE_SLASHES),
            FaultKind::NumericSegment => ("splits this key before its digit".into(), WRITE_WHOLE_ARRAY),
            FaultKind::Misread => (say!("misreads {}", name()), "set it once, whole, on a line of its own"),
            FaultKind::DroppedInclude => (
                "drops this `include`".into(),
                "move the file's settings into the config or into `EMQX_*` variables",
            ),
            _ => continue,
        };
        let outcome = match fault.stake {
            Stake::File => "so the brokers never get it",
            Stake::Ports => "so it uses the wrong port",
            Stake::HotUpdate => "so running brokers do not get it when the config changes",
        };
        let message = say!("{} {}, {}", cluster.operator, what, outcome);
        let fix = (fault.kind == FaultKind::RunawayComment)
            .then(|| parser_findings::slashes(cluster.config(), fault.span));
        findings.push(parser_findings::of_fault(cluster, fault, message, help).with_fix(fix));
    }
}
