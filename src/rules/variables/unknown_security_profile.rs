use crate::broker::releases::HAS_SECURITY_PROFILES;
use crate::broker::start_script::{SECURITY_PROFILE, value_of};
use crate::deployment::BrokerNode;
use crate::hocon::Origin;
use crate::report::{Certainty, Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// `EMQX_SECURITY_PROFILE` has a value on which the start script exits.
    ///
    /// From 6.2.1 the script takes only `legacy` and `hardened`, in lower case and without quotes. This is a warning if the image
    /// may hold an earlier release, which ignores the variable, or one that is newer than the policy knows.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.2.2
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 1
    ///       env:
    ///         - {name: EMQX_SECURITY_PROFILE, value: strict}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.2.2
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 1
    ///       env:
    ///         - {name: EMQX_SECURITY_PROFILE, value: legacy}
    /// ```
    Rule::new("unknown-security-profile", Check::Node(check))
.standing_alone()
}

fn check(node: &BrokerNode, findings: &mut Vec<Finding>) {
    let unknown =
        value_of(SECURITY_PROFILE, &node.variables).filter(|(_, it)| !matches!(*it, "legacy" | "hardened"));
    let Some(place) = unknown.and_then(|(position, _)| node.place(Origin::Variable(position))) else {
        return;
    };
    let (severity, verb) = match node.broker.is_in(HAS_SECURITY_PROFILES) {
        Certainty::Never => return,
        Certainty::Always if node.boot.tables.are_conclusive => (Severity::Error, "will"),
        _ => (Severity::Warning, "may"),
    };
    let message =
        say!("`{}` names no profile, so {} {} refuse to start", SECURITY_PROFILE, node.broker_name(), verb);
    findings.push(place.finding(
        severity,
        SECURITY_PROFILE,
        message,
        "write `legacy` or `hardened`, in lower case",
    ));
}
