//! From v2alpha1 to v2beta1, and so from operator 2.1 to 2.2.

use serde_json::json;

use super::config_text::ConfigText;
use super::plan::{Plan, Refusal};
use super::{ports, templates};
use crate::broker::Reference;
use crate::deployment::Cluster;
use crate::kubernetes::Part;
use crate::operator::releases;
use crate::report::{Certainty, Shown, Span, say};
use crate::resource::{Role, ServiceKind};

pub(super) fn plan(cluster: &Cluster, plan: &mut Plan) -> Result<(), Refusal> {
    let (emqx, operator) = (&cluster.emqx, plan.operator());
    config(cluster, plan)?;
    pull_policy(cluster, plan);
    templates::keep_replicas(cluster, plan);
    let replicants = emqx.template(Role::Replicant);
    let is_dropped =
        replicants.replicas().value == Some(0) && operator.is(releases::STALLS_ON_ZERO_REPLICANTS);
    if is_dropped {
        plan.remove(replicants.field(), say!("{} stalls on a template with no replicas", operator));
    }
    for template in templates::running(emqx).filter(|it| it.role == Role::Core || !is_dropped) {
        let spec = &template.spec_part;
        for key in ["podSecurityContext", "containerSecurityContext"] {
            plan.keep_default(&spec.get(key), json!({}));
        }
        if operator.is(releases::KNOWS_TOLERATIONS) {
            templates::respell_tolerations(spec, plan)?;
        }
        let own_name = say!("{}-{}", templates::name(emqx), template.role);
        if let Some(old) = drop_name(&template.part, own_name.clone(), "its pods and claims", plan) {
            templates::rename_mounts(spec, &format!("{old}-data"), &format!("{own_name}-data"), plan);
        }
    }
    for (kind, template) in templates::services(emqx) {
        for key in
            ["apiVersion", "kind", "status"].into_iter().filter(|&key| template.json.get(key).is_some())
        {
            plan.remove(&template.field.key(key), "a template is no longer a whole Service");
        }
        let what =
            if kind == ServiceKind::Listeners { "the listeners Service" } else { "the dashboard Service" };
        drop_name(&template, say!("{}-{}", templates::name(emqx), kind), what, plan);
    }
    ports::name_the_dashboard(cluster, plan);
    Ok(())
}

/// The operator's webhook used to print the config anew, over a base of its own.
fn config(cluster: &Cluster, plan: &mut Plan) -> Result<(), Refusal> {
    const LISTENER: &str = "listeners.tcp.default";
    let (part, mut config) = (cluster.emqx.config_part(), ConfigText::of(&cluster.emqx, cluster.broker())?);
    if let Some(braces) = config.read.root_brace {
        let (open, close) = (braces.start(), braces.end() - 1);
        config.splice(vec![(Span::new(open, open + 1), ""), (Span::new(close, close + 1), "")]);
        plan.set(
            &part.field,
            config.text.clone().into(),
            "removed the outer braces, since lines now come before them",
        );
    }
    let is_on = cluster.cores().listener(LISTENER).is_none_or(|it| it.enabled != Certainty::Never);
    let base = [
        ("max_connections", "1024000", true),
        ("bind", "\"0.0.0.0:1883\"", plan.operator().is(releases::FIRST_PORTS_FROM_RAW_CONFIG)),
    ];
    for (key, value, is_needed) in base {
        if is_on && is_needed && config.read.root.at(&format!("{LISTENER}.{key}")).is_none() {
            // At the top, as the base was, so that an included file still wins.
            config.splice(vec![(Span::default(), &format!("{LISTENER}.{key} = {value}\n"))]);
            let summary = say!("wrote out `{}.{}`, which the operator no longer supplies", LISTENER, key);
            plan.set(&part.field, config.text.clone().into(), summary);
        }
    }
    plan.note("from operator 2.2 on, every change to the config text is sent to the running nodes");
    if plan.object()["metadata"]["resourceVersion"].is_string() {
        plan.note("this resource was read from a cluster, so its config holds the old operator's base, with keys of EMQX 5.0; remove what you did not write");
    }
    plan.rename(&part, &["config", "data"])
}

/// Kubernetes now chooses, and pulls `latest` at every start.
fn pull_policy(cluster: &Cluster, plan: &mut Plan) {
    let may_be_latest = |image: &str| {
        let Reference { tag, digest, .. } = Reference::split(image);
        tag.map_or(digest.is_none(), |tag| tag == "latest")
    };
    if cluster.emqx.image.value.is_none_or(may_be_latest) {
        plan.keep_default(&cluster.emqx.spec_part.get("imagePullPolicy"), "IfNotPresent".into());
    }
}

/// Returns the template's name, if that is not the one that the operator gives.
fn drop_name<'a>(template: &Part<'a>, given: Shown, what: &'static str, plan: &mut Plan) -> Option<&'a str> {
    let name = template.at("metadata.name");
    let written = name.json.as_str().filter(|_| plan.operator().is(releases::IGNORES_TEMPLATE_NAMES))?;
    if written.is_empty() || written == &*given {
        plan.remove(&name.field, "the operator gives this name by itself");
        return None;
    }
    let message = say!("the operator now ignores this name, and names {} after `{}`", what, given);
    plan.retire(&name, message, say!("change whatever uses the old name to `{}`", given));
    Some(written)
}
