use crate::operator::{Cluster, releases};
use crate::report::Finding;
use crate::resource::ServiceTemplate;
use crate::rules::{Check, Rule};

rule! {
    /// An update changes a Service's `loadBalancerClass`, `clusterIP` or `healthCheckNodePort`, which cannot change.
    ///
    /// The API server refuses the operator's update on every pass. Adding a class is a warning, since it may be the one
    /// that another webhook gave the live Service. So is a new address for a ClusterIP Service, which the operator
    /// ignores from 2.2.10. A headless Service cannot become a NodePort or a LoadBalancer.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec: {type: LoadBalancer, loadBalancerClass: example.com/internal}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec: {type: LoadBalancer, loadBalancerClass: example.com/public}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec: {type: LoadBalancer, loadBalancerClass: example.com/internal}
    /// ---
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec: {type: ClusterIP}
    /// ```
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/982>
    Rule::new("service-field-immutable", Check::Change(check))
}

fn check(old: &Cluster, new: &Cluster, findings: &mut Vec<Finding>) {
    for after in new.services().map(|service| &service.template) {
        if let Some(before) =
            old.services().map(|service| &service.template).find(|before| before.kind == after.kind)
        {
            findings.extend(class(new, before, after));
            findings.extend(address(new, before, after));
            findings.extend(leaves_headless(new, before, after));
            findings.extend(health_check_port(before, after));
        }
    }
}

fn class(new: &Cluster, before: &ServiceTemplate, after: &ServiceTemplate) -> Option<Finding> {
    let [was, is] = [before, after].map(|template| template.spec.get("loadBalancerClass"));
    if !before.is_load_balancer()
        || !after.is_load_balancer()
        || was.json == is.json
        || was.is_unknown()
        || is.is_unknown()
    {
        return None;
    }
    let required = new.settings.load_balancer_class.as_deref();
    let help = "keep the class, or make the Service a ClusterIP for one update";
    match was.text() {
        // Giving up the required class is `load-balancer-class`'s finding, and taking it on is what that rule asks for.
        Some(was) if Some(was) == required => None,
        None if is.text() == required => None,
        Some(_) => Some(Finding::error(
            &is.field,
            "a LoadBalancer's class cannot change, so the API server refuses the operator's update",
            help,
        )),
        None => Some(Finding::warning(
            &is.field,
            "the API server refuses this, unless the live Service already has this class",
            help,
        )),
    }
}

fn address(new: &Cluster, before: &ServiceTemplate, after: &ServiceTemplate) -> Option<Finding> {
    let is = after.spec.get("clusterIP");
    let (was, wanted) = (before.spec.get("clusterIP").text()?, is.text()?);
    let help = "keep the address, or delete the Service so that the operator makes it again";
    (!was.is_empty() && !wanted.is_empty() && was != wanted).then(|| {
        if after.service_type() == Some("ClusterIP") && new.operator.is(releases::KEEPS_CLUSTER_IP) {
            Finding::warning(
                &is.field,
                "the operator keeps the live Service's address, so this has no effect",
                help,
            )
        } else {
            Finding::error(
                &is.field,
                "a Service's address cannot change, so the API server refuses the operator's update",
                help,
            )
        }
    })
}

fn leaves_headless(new: &Cluster, before: &ServiceTemplate, after: &ServiceTemplate) -> Option<Finding> {
    // A template that still says `None` is refused for that alone.
    let is_refused = before.spec.json["clusterIP"] == "None"
        && !before.is_external()
        && after.is_external()
        && !after.spec.has("clusterIP");
    (is_refused && new.operator.is(releases::SERIES_2_2)).then(|| {
        Finding::error(
            &after.spec.field.key("type"),
            "the live Service is headless and stays so, so the API server refuses the operator's update",
            "delete the Service once this is stored, so that the operator makes it again",
        )
    })
}

fn health_check_port(before: &ServiceTemplate, after: &ServiceTemplate) -> Option<Finding> {
    let port_of = |template: &ServiceTemplate| {
        let has_one = template.is_load_balancer() && template.spec.json["externalTrafficPolicy"] == "Local";
        template.spec.json["healthCheckNodePort"].as_i64().filter(|&port| has_one && port != 0)
    };
    (port_of(before)? != port_of(after)?).then(|| {
        Finding::error(
            &after.spec.field.key("healthCheckNodePort"),
            "this port cannot change, so the API server refuses the operator's update",
            "keep the port, or delete the Service so that the operator makes it again",
        )
    })
}
