use crate::broker::start_script::{FEATURES, api_switch};
use crate::deployment::BrokerPods;
use crate::hocon::Origin;
use crate::report::{Finding, Severity, say};
use crate::rules::{Check, Rule};

rule! {
    /// `EMQX_FEATURES` leaves out the dashboard, whose REST API the probes and the operator need.
    ///
    /// From EMQX 6.3 the variable is `FULL`, `ESSENTIAL` or a list of features. `ESSENTIAL` has no dashboard, and a list has it
    /// only through `dashboard`, `metrics` or `opentelemetry`. This was read in the source before 6.3 was released, so it is a
    /// warning.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.3.1
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 1
    ///       env:
    ///         - {name: EMQX_FEATURES, value: ESSENTIAL}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:6.3.1
    ///   coreTemplate:
    ///     spec:
    ///       replicas: 1
    ///       env:
    ///         - {name: EMQX_FEATURES, value: dashboard}
    /// ```
    Rule::new("features-without-api", Check::Pod(check))
.standing_alone()
}

fn check(pods: &BrokerPods, findings: &mut Vec<Finding>) {
    let node = &pods.node;
    let switch = api_switch(&node.broker, &node.variables).filter(|_| node.operator().is_some());
    if let Some(place) = switch.and_then(|position| node.place(Origin::Variable(position))) {
        let message = say!("with this `{}` the broker starts no REST API, so no pod becomes ready", FEATURES);
        findings.push(place.finding(
            Severity::Warning,
            FEATURES,
            message,
            "write a list of features that has `dashboard`, or `FULL`",
        ));
    }
}
