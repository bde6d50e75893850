use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The resource's name cannot be part of the names that the operator makes from it.
    ///
    /// A Service's name has no dots. It may begin with a digit only from Kubernetes 1.36, or behind a feature gate from 1.34,
    /// so that is a warning.
    ///
    /// A pod's `controller-revision-hash` label holds the
    /// name and hashes of up to 10 characters, in 63 at most. That leaves 36 characters on operators 2.2 and 2.3,
    /// and 47 on the others. A name just over the limit works while its hashes happen to be short, and so can fail
    /// at any later update; that is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// metadata:
    ///   name: mqtt.example.com
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// metadata:
    ///   name: mqtt
    /// spec:
    ///   image: emqx/emqx:5.8.9
    /// ```
    Rule::new("name-unusable", Check::Cluster(check))
}

/// What the API server appends to `generateName`.
const GENERATED_CHARACTERS: usize = 5;

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let metadata = &cluster.emqx.metadata;
    let (written, added) = if metadata.name().is_blank() {
        (metadata.generate_name(), GENERATED_CHARACTERS)
    } else {
        (metadata.name(), 0)
    };
    let Some(name) = written.filled() else { return };
    if name.contains('.') {
        let message =
            "the Services are named after the resource, and the API server refuses a name with a dot";
        return findings.push(Finding::error(&written.field, message, "use `-` in place of dots"));
    }
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        let message = "the Services are named after the resource, and before Kubernetes 1.36 the API server refuses a leading digit";
        findings.push(
            Finding::warning(&written.field, message, "start the name with a letter").about_fault("digit"),
        );
    }
    // Each hash has one character fewer about one time in four.
    let (longest, hashes) = if cluster.operator.is(releases::BLUE_GREEN) { (36, 2) } else { (47, 1) };
    let length = name.len() + added;
    let (severity, outcome) = match length.saturating_sub(longest) {
        0 => return,
        excess if excess <= hashes || !cluster.operator.is_known() => {
            (Severity::Warning, "most roll-outs can make no pods")
        }
        _ => (Severity::Error, "no pod can be made"),
    };
    let message = say!(
        "with a name of {} characters the pod labels of {} are over 63, so {}",
        length,
        cluster.operator,
        outcome
    );
    findings.push(Finding::new(
        severity,
        &written.field,
        message,
        say!("use at most {} characters", longest),
    ));
}
