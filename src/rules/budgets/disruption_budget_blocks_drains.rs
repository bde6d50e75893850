use crate::deployment::{BrokerPods, Cluster};
use crate::kubernetes::Budget;
use crate::operator::releases;
use crate::report::{Edit, Finding, Fix, Shown, say};
use crate::resource::{ApiVersion, Template};
use crate::rules::{Check, Rule};

rule! {
    /// The PodDisruptionBudget allows no eviction, so node drains hang.
    ///
    /// From 2.2.26 to 2.3.2 the operator makes a budget with neither `minAvailable` nor `maxUnavailable` unless the template sets
    /// one, and Kubernetes then allows no eviction at all. Operators 2.2.18 to 2.2.25 always keep one pod available,
    /// which blocks a role that has only one.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 3
    ///       maxUnavailable: 1
    /// ```
    ///
    /// ## Fix
    /// In files: a template with no budget gets `maxUnavailable: 1`.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/pull/1096>
    Rule::new("disruption-budget-blocks-drains", Check::Cluster(check)).on(releases::MAKES_DISRUPTION_BUDGETS)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let (operator, template) = (cluster.operator, |pods: &BrokerPods| cluster.emqx.template(pods.role));
    let running = cluster.deployment.pods.iter().filter(|pods| pods.replicas != Some(0));
    if operator.is(releases::FIXED_DISRUPTION_BUDGET) {
        for pods in running.filter(|pods| pods.replicas == Some(1)) {
            let message = say!(
                "{} keeps one {} pod available, so draining the only one's node hangs",
                operator,
                pods.role
            );
            findings.push(Finding::warning(
                &template(pods).replicas().field,
                message,
                "run 2, or upgrade to 2.2.26 and set `maxUnavailable: 1`",
            ));
        }
        return;
    }
    let (unset, set): (Vec<&BrokerPods>, Vec<&BrokerPods>) = running
        .partition(|pods| template(pods).min_available().or(template(pods).max_unavailable()).is_none());
    findings.extend(set.into_iter().filter_map(|pods| too_strict(template(pods), pods.replicas?)));
    // Both roles share one finding, so that a plain manifest gets one warning. v2alpha1 has no field to set.
    let has_empty_budget =
        operator.is(releases::MAKES_EMPTY_DISRUPTION_BUDGET) && cluster.emqx.api != ApiVersion::V2alpha1;
    let Some(first) = unset.first().filter(|_| has_empty_budget) else { return };
    let field = |pods: &BrokerPods| template(pods).spec_field().key("maxUnavailable");
    let roles = Shown::listed(unset.iter().map(|pods| pods.role), "and");
    let message = say!(
        "without `maxUnavailable`, {} makes a PodDisruptionBudget that lets no {} pod be evicted, so node drains hang",
        operator,
        roles
    );
    let fix = Fix::for_files(
        "let one pod at a time be evicted",
        unset.iter().map(|pods| Edit::Set(field(pods), 1.into())).collect(),
    );
    findings.push(
        Finding::warning(&field(first), message, "set `maxUnavailable: 1` in each template").with_fix(fix),
    );
}

fn too_strict(template: &Template, replicas: i64) -> Option<Finding> {
    let is_minimum = template.min_available().is_some();
    let budget = template.min_available().or(template.max_unavailable())?;
    let count = Budget::read(&budget)?.of(replicas);
    let message =
        || say!("this lets none of the {} {} pods be evicted, so node drains hang", replicas, template.role);
    (if is_minimum { count >= replicas } else { count == 0 })
        .then(|| Finding::warning(&budget.field, message(), "set `maxUnavailable: 1` instead"))
}
