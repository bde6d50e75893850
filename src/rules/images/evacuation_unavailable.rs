use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Certainty, Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// Clients will not be evacuated before their node goes.
    ///
    /// Evacuation is an Enterprise feature, so on open source its settings do nothing. Operator 2.2 also looks nodes up
    /// under `cluster.local` when it scales down; with another `clusterDomain` it takes them for stopped.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   updateStrategy:
    ///     evacuationStrategy: {connEvictRate: 200}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx-enterprise:5.8.6
    ///   updateStrategy:
    ///     evacuationStrategy: {connEvictRate: 200}
    /// ```
    Rule::new("evacuation-unavailable", Check::Cluster(check)).on(releases::SERIES_2_2)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let written_domain = cluster.emqx.cluster_domain();
    if cluster.broker().is_open_source() == Certainty::Always {
        if let Some(field) = cluster.emqx.tuned_evacuation() {
            findings.push(Finding::warning(
                &field,
                "open-source EMQX cannot evacuate clients, so this has no effect",
                "remove it, or use Enterprise",
            ));
        }
    } else if let Some(domain) = written_domain.value.filter(|&domain| domain != "cluster.local") {
        let message = say!(
            "{} looks cores up under cluster.local, not {}, and removes them without evacuation",
            cluster.operator,
            Shown::name(domain)
        );
        findings.push(Finding::warning(
            &written_domain.field,
            message,
            "evacuate a core by hand before a roll-out",
        ));
    }
}
