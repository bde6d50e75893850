use crate::operator::{Cluster, releases};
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

/// The CRD fills these in, so they show no intent.
const DEFAULTS: [(&str, i64); 3] = [("connEvictRate", 1000), ("sessEvictRate", 1000), ("waitTakeover", 10)];

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let spec = &cluster.emqx.spec;
    if cluster.broker.is_open_source() == Certainty::Always {
        let written = &spec.json["updateStrategy"]["evacuationStrategy"];
        if DEFAULTS
            .iter()
            .any(|(key, default)| written[key].as_i64().is_some_and(|value| value != *default && value != 0))
        {
            let field = spec.at("updateStrategy.evacuationStrategy").field;
            findings.push(Finding::warning(
                &field,
                "open-source EMQX cannot evacuate clients, so this has no effect",
                "remove it, or use Enterprise",
            ));
        }
    } else if let Some(domain) = cluster.emqx.cluster_domain().filter(|&domain| domain != "cluster.local") {
        let message = say!(
            "{} looks cores up under cluster.local, not {}, and removes them without evacuation",
            cluster.operator,
            Shown::name(domain)
        );
        findings.push(Finding::warning(
            &spec.field.key("clusterDomain"),
            message,
            "evacuate a core by hand before a roll-out",
        ));
    }
}
