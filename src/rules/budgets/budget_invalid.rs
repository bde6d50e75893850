use super::Budget;
use crate::operator::{Cluster, releases};
use crate::report::{Finding, say};
use crate::resource::Part;
use crate::rules::{Check, Rule};

rule! {
    /// A budget is neither a number of pods nor a percentage.
    ///
    /// The CRD takes any string. A bad `minAvailable` or `maxUnavailable` in a template makes a PodDisruptionBudget that
    /// the API server refuses, which stops the operator's later steps. A bad roll-out budget in operator 3 is not honoured.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       maxUnavailable: "1"
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       maxUnavailable: 1
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/1259>
    Rule::new("budget-invalid", Check::Cluster(check)).on(releases::TAKES_BUDGETS)
        .standing_alone()
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let mut report = |part: Part, outcome: &'static str| {
        let message = say!("this is neither a number of pods nor a percentage, so {}", outcome);
        findings.push(Finding::error(
            &part.field,
            message,
            "write a number without quotes, or a percentage such as `25%`",
        ));
    };
    if cluster.operator.is(releases::FROM_3) {
        let budgets = ["maxUnavailable", "maxSurge"]
            .map(|key| cluster.emqx.spec.at("updateStrategy.replicants").get(key));
        for part in budgets.into_iter().filter(|part| part.text().is_some() && Budget::read(part).is_none()) {
            report(part, "the roll-out does not honour it");
        }
        return;
    }
    for spec in cluster.pods.iter().map(|pods| &pods.template.spec) {
        for part in ["minAvailable", "maxUnavailable"]
            .into_iter()
            .filter(|key| spec.has(key))
            .map(|key| spec.get(key))
        {
            let is_valid = match Budget::read(&part) {
                Some(Budget::Pods(count)) => count >= 0,
                Some(Budget::Percent(share)) => share <= 100,
                None => part.text().is_none(),
            };
            if !is_valid {
                report(
                    part,
                    "the API server refuses the PodDisruptionBudget and the operator gets no further",
                );
            }
        }
    }
}
