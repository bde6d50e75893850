use crate::deployment::{Cluster, Route};
use crate::kubernetes::Text;
use crate::operator::{label_value, releases};
use crate::report::{Finding, Shown, say};
use crate::rules::{Check, Rule};

rule! {
    /// A Service template's name or selector has no effect.
    ///
    /// The Services are always named `<name>-listeners` and `<name>-dashboard`, and the operator chooses their pods.
    /// An Ingress or a client that uses the name from the template finds nothing.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     metadata:
    ///       name: mqtt
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   listenersServiceTemplate:
    ///     metadata:
    ///       labels: {team: iot}
    /// ```
    Rule::new("service-template-ignored", Check::Cluster(check)).on(releases::IGNORES_TEMPLATE_NAMES)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for Route { kind, service, pods } in cluster.deployment.routes() {
        let written = service.metadata.name();
        if let (Some(name), Some(owner)) = (written.filled(), cluster.emqx.name)
            && let real = format!("{owner}-{kind}")
            && name != real
        {
            let message = say!("this name is ignored: the Service is called `{}`", Shown::name(&real));
            findings.push(Finding::warning(
                &written.field,
                message,
                "remove it, and refer to the Service by its real name",
            ));
        }
        let is_operators_choice = |(label, written): (&str, Text)| {
            label_value(&cluster.emqx, pods.role, label)
                .is_some_and(|own| own.zip(written.value).is_none_or(|(own, it)| own == it))
        };
        if let Some(selector) =
            service.spec.selector().filter(|selector| !selector.entries().all(is_operators_choice))
        {
            findings.push(Finding::warning(
                selector.field(),
                "this selector is ignored: the operator chooses the pods",
                "remove it",
            ));
        }
    }
}
