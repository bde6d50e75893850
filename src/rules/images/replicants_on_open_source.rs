use crate::broker::releases::REPLICANTS_NEED_ENTERPRISE;
use crate::deployment::Cluster;
use crate::report::{Certainty, Finding};
use crate::rules::{Check, Rule};

rule! {
    /// Open-source EMQX 5.8 has no replicants.
    ///
    /// From 5.8.0 only Enterprise knows that role, and every replicant pod fails its config check at boot.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   replicantTemplate:
    ///     spec: {replicas: 2}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec: {replicas: 4}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/1072>
    Rule::new("replicants-on-open-source", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let broker = cluster.broker();
    // A tag that floats beyond 5.8 has moved past it.
    let Some(replicants) = cluster
        .deployment
        .replicants()
        .filter(|_| broker.is_in(REPLICANTS_NEED_ENTERPRISE) == Certainty::Always)
    else {
        return;
    };
    let is_shown =
        replicants.replicas.is_some() && (broker.is_official || cluster.settings.broker_edition.is_some());
    if let Some(severity) =
        broker.is_open_source().and(if is_shown { Certainty::Always } else { Certainty::Maybe }).severity()
    {
        let message = "open-source EMQX 5.8 does not know the role `replicant`, so these pods crash at boot";
        findings.push(Finding::new(
            severity,
            &replicants.pod.field,
            message,
            "run cores only, or use Enterprise",
        ));
    }
}
