use crate::deployment::Cluster;
use crate::kubernetes::{Budget, IntOrString};
use crate::operator::releases;
use crate::report::{Finding, say};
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
    let mut report = |budget: IntOrString, outcome: &'static str| {
        let message = say!("this is neither a number of pods nor a percentage, so {}", outcome);
        findings.push(Finding::error(
            &budget.field,
            message,
            "write a number without quotes, or a percentage such as `25%`",
        ));
    };
    if cluster.operator.is(releases::FROM_3) {
        let budgets = cluster.emqx.rollout_budgets();
        for budget in
            budgets.into_iter().filter(|budget| budget.text.is_some() && Budget::read(budget).is_none())
        {
            report(budget, "the roll-out does not honour it");
        }
        return;
    }
    for template in cluster.deployment.pods.iter().map(|pods| cluster.emqx.template(pods.role)) {
        for budget in [template.min_available(), template.max_unavailable()].into_iter().flatten() {
            let is_valid = match Budget::read(&budget) {
                Some(Budget::Pods(count)) => count >= 0,
                Some(Budget::Percent(share)) => share <= 100,
                None => budget.text.is_none(),
            };
            if !is_valid {
                report(
                    budget,
                    "the API server refuses the PodDisruptionBudget and the operator gets no further",
                );
            }
        }
    }
}
