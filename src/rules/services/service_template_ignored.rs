use crate::operator::{Cluster, layout, releases};
use crate::report::{Finding, Shown, say};
use crate::resource::{Part, ServiceTemplate};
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
    for template in
        cluster.services().map(|service| &service.template).filter(|template| template.whole.is_set())
    {
        let written = template.whole.at("metadata.name");
        let real = cluster.emqx.name().map(|name| format!("{name}-{}", template.kind));
        if let (Some(name), Some(real)) = (written.text(), real)
            && !name.is_empty()
            && name != real
        {
            let message = say!("this name is ignored: the Service is called `{}`", Shown::name(&real));
            findings.push(Finding::warning(
                &written.field,
                message,
                "remove it, and refer to the Service by its real name",
            ));
        }
        let selector = template.spec.get("selector");
        if selector
            .entries()
            .iter()
            .any(|(label, value)| !is_operators_choice(cluster, template, label, value))
        {
            findings.push(Finding::warning(
                &selector.field,
                "this selector is ignored: the operator chooses the pods",
                "remove it",
            ));
        }
    }
}

fn is_operators_choice(cluster: &Cluster, template: &ServiceTemplate, label: &str, value: &Part) -> bool {
    let role = cluster.pods_behind(template.kind).role;
    layout::label_value(&cluster.emqx, role, label)
        .is_some_and(|own| own.is_none_or(|own| value.text().is_none_or(|it| it == own)))
}
