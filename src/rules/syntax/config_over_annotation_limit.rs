use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// The config is too long for the annotation that the operator copies it into.
    ///
    /// All of an object's annotations may hold 256 KiB. Above that the operator's write is refused, and it gets no
    /// further. Client-side `kubectl apply` keeps a copy of its own, so above 128 KiB it is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       # ... 300 KiB more
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   config:
    ///     data: |
    ///       # ... 100 KiB more
    /// ```
    Rule::new("config-over-annotation-limit", Check::Cluster(check)).on(releases::BLUE_GREEN)
        .standing_alone()
}

const ANNOTATION_BYTES: usize = 256 << 10;

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    // A text that cannot be read has been reported as that.
    let Some(length) = cluster.config().text().map(str::len).filter(|_| cluster.config().root().is_some())
    else {
        return;
    };
    // A release that stores the re-printed text, or none, may drop enough comments to fit.
    let (severity, outcome) = match length {
        ANNOTATION_BYTES.. if !cluster.operator.is(releases::REPRINTS_CONFIG) => {
            (Severity::Error, "does not fit")
        }
        _ if length >= ANNOTATION_BYTES / 2 => {
            (Severity::Warning, "may not fit beside that of `kubectl apply`")
        }
        _ => return,
    };
    let message = say!(
        "the config has {} KiB, so the operator's copy {} in the 256 KiB of annotations",
        length >> 10,
        outcome
    );
    findings.push(Finding::new(
        severity,
        &cluster.config().field,
        message,
        "move bulky content into mounted files",
    ));
}
