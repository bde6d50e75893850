use crate::deployment::Cluster;
use crate::operator::releases;
use crate::report::{Edit, Finding, Fix, Severity, say};
use crate::resource::{ApiVersion, Role};
use crate::rules::{Check, Rule};

rule! {
    /// A pod template without `spec` crashes the operator.
    ///
    /// The CRD fills in `replicas` only inside a `spec` that is there. Operator 2.2 reads the missing number and
    /// panics, and one process serves every cluster, so all of them stop being managed. Operator 2.3.0 panics too, but
    /// recovers, so only this cluster is stuck. A later 2.3 release mends it, and which one is not known, so from 2.3.1 this
    /// is a warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     metadata:
    ///       labels: {team: iot}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     metadata:
    ///       labels: {team: iot}
    ///     spec:
    ///       replicas: 2
    /// ```
    ///
    /// ## Fix
    /// A default: the core template gets the CRD's own 2 replicas. What an empty replicant template means is not
    /// clear, so it has no fix.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/1098>
    Rule::new("template-without-spec", Check::Cluster(check)).on(releases::KEEPS_TEMPLATES_AS_WRITTEN).protecting_the_operator()
}

const DEFAULT_CORES: i64 = 2;

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let (emqx, operator) = (&cluster.emqx, cluster.operator);
    // Conversion from v2alpha1 drops a replicant template that has no replicas.
    if emqx.api == ApiVersion::V2alpha1 {
        return;
    }
    let finding = |role: Role, field, help| {
        let (severity, outcome) = if operator.is(releases::PANICS_ON_TEMPLATE_WITHOUT_SPEC) {
            (Severity::Error, say!("crashes {} {}", operator, operator.reach_of_panic()))
        } else {
            (Severity::Warning, say!("may stop {} from reconciling this cluster", operator))
        };
        Finding::new(severity, field, say!("the {} template has no `spec`, which {}", role, outcome), help)
    };
    let cores = emqx.template(Role::Core);
    if !emqx.has_spec() || cores.missing_spec().is_some() {
        let edit = Edit::Set(cores.replicas().field, DEFAULT_CORES.into());
        let fix = emqx.has_spec().then(|| Fix::at_admission("set 2 core replicas", vec![edit]));
        findings.push(
            finding(Role::Core, cores.spec_field(), "add `spec: {replicas: 2}` to the template")
                .with_fix(fix),
        );
    }
    if let Some(field) = emqx.template(Role::Replicant).missing_spec() {
        findings.push(finding(
            Role::Replicant,
            field,
            "add `spec` with `replicas` to the template, or remove `replicantTemplate`",
        ));
    }
}
