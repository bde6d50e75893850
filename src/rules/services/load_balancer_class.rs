use crate::deployment::Cluster;
use crate::report::{Edit, Finding, Fix, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A LoadBalancer Service lacks the class that the `loadBalancerClass` setting names.
    ///
    /// The operator updates a Service by replacing it with the template. If another webhook gave the Service its
    /// class, each update tries to clear that immutable field and is refused. The policy cannot discover the class,
    /// so this rule is silent until the setting names it.
    ///
    /// ## Bad
    /// ```yaml
    /// # settings: {loadBalancerClass: service.k8s.aws/nlb}
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec:
    ///       type: LoadBalancer
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// # settings: {loadBalancerClass: service.k8s.aws/nlb}
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     spec:
    ///       type: LoadBalancer
    ///       loadBalancerClass: service.k8s.aws/nlb
    /// ```
    ///
    /// ## Fix
    /// A default: a LoadBalancer without a class gets it, and loses it again when it stops being a LoadBalancer.
    /// Another class is never overwritten.
    ///
    /// ## Report
    /// <https://github.com/emqx/emqx-operator/issues/982>
    Rule::new("load-balancer-class", Check::Cluster(check))
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    let Some(wanted) = cluster.settings.load_balancer_class.as_deref() else { return };
    for spec in cluster.deployment.routes().map(|route| &route.service.spec) {
        let class = spec.load_balancer_class();
        let set_it = say!("set `loadBalancerClass: {}`", Shown::name(wanted));
        match (spec.service_type(), class.value) {
            (Some("LoadBalancer"), _) if !class.is_set => {
                let message = "this LoadBalancer has no class, so each update by the operator would try to clear the one it is given";
                let fix = Fix::at_admission(
                    say!("set the class `{}`", Shown::name(wanted)),
                    vec![Edit::Set(class.field.clone(), wanted.into())],
                );
                findings
                    .push(Finding::error(&class.field, message, set_it).with_fix(fix).about_fault("missing"));
            }
            (Some("LoadBalancer"), Some(other)) if other != wanted => {
                findings.push(
                    Finding::error(&class.field, "this is not the class that this cluster requires", set_it)
                        .about_fault(("other", other)),
                );
            }
            (Some("ClusterIP" | "NodePort"), Some(own)) if own == wanted => {
                let message = "only a LoadBalancer may have a class, so the API server refuses the Service";
                let fix = Fix::at_admission("took the class off", vec![Edit::Remove(class.field.clone())]);
                findings
                    .push(Finding::error(&class.field, message, "remove `loadBalancerClass`").with_fix(fix));
            }
            _ => {}
        }
    }
}
