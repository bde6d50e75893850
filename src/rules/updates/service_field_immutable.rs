use crate::deployment::Cluster;
use crate::kubernetes::ServiceSpec;
use crate::operator::releases;
use crate::report::{Finding, Severity};
use crate::rules::{Check, Rule};

rule! {
    /// An update changes a Service's `loadBalancerClass`, `clusterIP` or `healthCheckNodePort`, which cannot change.
    ///
    /// The API server refuses the operator's update on every pass. Adding a class is a warning, since it may be the one
    /// that another webhook gave the live Service. So is a new address for a ClusterIP Service, which the operator
    /// ignores from 2.2.10, and adding an address or a health check port, which may be the one that the live Service was
    /// given. A headless Service cannot become a NodePort or a LoadBalancer.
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
    for route in new.deployment.routes() {
        if let Some(stored) = old.deployment.route(route.kind) {
            let (before, after) = (&stored.service.spec, &route.service.spec);
            findings.extend(class(new, before, after));
            findings.extend(address(new, before, after));
            findings.extend(added_address(new, before, after));
            findings.extend(leaves_headless(new, before, after));
            findings.extend(health_check_port(before, after));
        }
    }
}

fn class(new: &Cluster, before: &ServiceSpec, after: &ServiceSpec) -> Option<Finding> {
    let [was, is] = [before, after].map(|spec| spec.load_balancer_class());
    if !before.is_load_balancer()
        || !after.is_load_balancer()
        || was.as_written == is.as_written
        || was.is_left_to_flux()
        || is.is_left_to_flux()
    {
        return None;
    }
    let required = new.settings.load_balancer_class.as_deref();
    let help = "keep the class, or make the Service a ClusterIP for one update";
    match was.value {
        // Giving up the required class is `load-balancer-class`'s finding, and taking it on is what that rule asks for.
        Some(was) if Some(was) == required => None,
        None if is.value == required => None,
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

const KEEP_THE_ADDRESS: &str = "keep the address, or delete the Service so that the operator makes it again";

fn keeps_live_address(new: &Cluster, after: &ServiceSpec) -> bool {
    after.service_type() == Some("ClusterIP") && new.operator.is(releases::KEEPS_CLUSTER_IP)
}

fn address(new: &Cluster, before: &ServiceSpec, after: &ServiceSpec) -> Option<Finding> {
    let is = after.cluster_ip();
    let (was, wanted) = (before.cluster_ip().value?, is.value?);
    (!was.is_empty() && !wanted.is_empty() && was != wanted).then(|| {
        if keeps_live_address(new, after) {
            Finding::warning(
                &is.field,
                "the operator keeps the live Service's address, so this has no effect",
                KEEP_THE_ADDRESS,
            )
        } else {
            Finding::error(
                &is.field,
                "a Service's address cannot change, so the API server refuses the operator's update",
                KEEP_THE_ADDRESS,
            )
        }
    })
}

/// No manifest shows the address that the API server chose, so nothing proves that this is another.
fn added_address(new: &Cluster, before: &ServiceSpec, after: &ServiceSpec) -> Option<Finding> {
    let have_addresses = [before, after].iter().all(|spec| spec.service_type() != Some("ExternalName"));
    let field = after.address_field().filter(|_| have_addresses && before.address_field().is_none())?;
    let message = if keeps_live_address(new, after) && after.cluster_ip().is_set {
        "the operator keeps the live Service's address, so this has no effect"
    } else {
        "the API server refuses this, unless the live Service already has this address"
    };
    Some(Finding::warning(&field, message, KEEP_THE_ADDRESS))
}

fn leaves_headless(new: &Cluster, before: &ServiceSpec, after: &ServiceSpec) -> Option<Finding> {
    // A template that still says `None` is refused for that alone.
    let is_refused = before.cluster_ip().value == Some("None")
        && !before.is_external()
        && after.is_external()
        && !after.cluster_ip().is_set;
    (is_refused && new.operator.is(releases::SENDS_TEMPLATE_ADDRESS)).then(|| {
        Finding::error(
            &after.field("type"),
            "the live Service is headless and stays so, so the API server refuses the operator's update",
            "delete the Service once this is stored, so that the operator makes it again",
        )
    })
}

fn health_check_port(before: &ServiceSpec, after: &ServiceSpec) -> Option<Finding> {
    let (severity, message) = match (before.health_check_port()?, after.health_check_port()?) {
        (was, is) if is == 0 || is == was => return None,
        (0, _) => {
            (Severity::Warning, "the API server refuses this, unless the live Service already has this port")
        }
        _ => (Severity::Error, "this port cannot change, so the API server refuses the operator's update"),
    };
    let help = "keep the port, or delete the Service so that the operator makes it again";
    Some(Finding::new(severity, &after.field("healthCheckNodePort"), message, help))
}
