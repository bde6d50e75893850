//! From v2beta1 to v2, and so from operator 2.2 to 2.3.

use std::net::{IpAddr, Ipv4Addr};

use serde_json::{Value, json};

use super::config_text::ConfigText;
use super::plan::{Plan, Refusal};
use super::{api_key_file, templates};
use crate::broker::Bind;
use crate::deployment::Cluster;
use crate::hocon::{self, Node, Segment};
use crate::kubernetes::Part;
use crate::operator::{label_value, releases};
use crate::report::{Shown, say};
use crate::resource::{ApiVersion, Emqx, Role, Template};

pub(super) fn plan(cluster: &Cluster, plan: &mut Plan) -> Result<(), Refusal> {
    let emqx = &cluster.emqx;
    templates::keep_replicas(cluster, plan);
    if cluster.operator.is(releases::ONE_CORE_WITHOUT_TEMPLATE) && !emqx.template(Role::Core).is_written() {
        plan.note("a resource without `coreTemplate` has one core if it was created under operator 2.3, and two if it is older; compare `replicas` with the running cluster");
    }
    let mut config = ConfigText::of(emqx, cluster.broker())?;
    unquote_switches(emqx, &mut config, plan);
    api_key_file::follow_in_config(emqx, &mut config, plan);
    move_distribution_protocol(emqx, &mut config, plan);
    keep_dashboard_address(cluster, &config, plan);
    strategy(cluster, plan);
    for template in templates::running(emqx) {
        let spec = &template.spec_part;
        templates::respell_tolerations(spec, plan)?;
        if template.replicas().value.is_some_and(|replicas| replicas < 0) {
            plan.flag(
                &template.replicas().field,
                "v2 refuses a negative number",
                "write how many pods there are to be",
            );
        }
        // Operator 3 runs the cores' hook again.
        if template.role == Role::Replicant || plan.journey.goal == ApiVersion::V2 {
            retire_pre_stop(template, plan);
        }
        api_key_file::follow(template, plan);
        templates::other_containers(spec)
            .iter()
            .for_each(|container| drop_repeated_variables(container, plan));
        drop_reserved_labels(emqx, &template.part, plan);
    }
    templates::services(emqx).for_each(|(_, template)| drop_reserved_labels(emqx, &template, plan));
    if !config.text.trim().is_empty() {
        plan.note("from operator 2.3 on, the config is the broker's lowest layer, so after a restart what was changed in the dashboard beats it");
    }
    Ok(())
}

/// Only a boolean gives a listener its Service port.
fn unquote_switches(emqx: &Emqx, config: &mut ConfigText, plan: &mut Plan) {
    let mut splices = Vec::new();
    config.read.root.walk(&mut |path, _, node: &Node| {
        let path = Segment::dotted(path);
        let is_switch = match path.split('.').collect::<Vec<_>>()[..] {
            ["listeners", _, _, key] | ["gateway", _, key] | ["gateway", _, "listeners", _, _, key] => {
                matches!(key, "enable" | "enabled")
            }
            _ => false,
        };
        let word = ["true", "false"].into_iter().find(|&word| is_switch && node.as_str() == Some(word));
        splices.extend(node.value_span().zip(word));
        true
    });
    if !splices.is_empty() && config.splice(splices) {
        let summary = "wrote each listener's `enable` as a boolean, which its Service port now needs";
        plan.set(&emqx.config_part().field, config.text.clone().into(), summary);
    }
}

/// The start script no longer finds it in the config.
fn move_distribution_protocol(emqx: &Emqx, config: &mut ConfigText, plan: &mut Plan) {
    const PATH: [&str; 2] = ["cluster", "proto_dist"];
    const VARIABLE: &str = "EMQX_CLUSTER__PROTO_DIST";
    let field = emqx.config_part().field;
    let Some(written) = config.read.root.at(&PATH.join(".")) else { return };
    let Some(protocol) = written.as_str() else {
        let message = "`cluster.proto_dist` no longer counts in the config, and its value is not known here";
        return plan.flag(&field, message, say!("set `{}` in both templates", VARIABLE));
    };
    if !set_variable(emqx, VARIABLE, protocol, "the config no longer chooses the protocol", plan) {
        return;
    }
    let others = |root: &Node| {
        let mut settings = Vec::new();
        root.walk(&mut |path, _, node| {
            let key = Segment::dotted(path);
            settings
                .extend((node.as_object().is_none() && key != PATH.join(".")).then(|| (key, node.clone())));
            true
        });
        settings.sort_by(|one, other| one.0.cmp(&other.0));
        settings
    };
    // If it cannot be taken out cleanly it stays, and the variable beats it.
    let edited = hocon::without(&config.text, config.options, &PATH);
    let edited = edited.and_then(|text| ConfigText::read(text, config.options).ok());
    if let Some(edited) = edited.filter(|edited| others(&edited.read.root) == others(&config.read.root)) {
        *config = edited;
        plan.set(&field, config.text.clone().into(), say!("moved `cluster.proto_dist` to `{}`", VARIABLE));
    }
}

/// Operator 2.2 set the bind to its bare port, and so the address in the config never counted.
fn keep_dashboard_address(cluster: &Cluster, config: &ConfigText, plan: &mut Plan) {
    for port in
        cluster.dashboard_ports.iter().filter(|_| cluster.operator.is(releases::INJECTS_DASHBOARD_BIND))
    {
        let Some(bind) = config.read.root.at(port.key) else { continue };
        match Bind::read(&bind.value) {
            Bind::At { address: Some(address), port: number }
                if address != IpAddr::V4(Ipv4Addr::UNSPECIFIED) =>
            {
                let reason = "the address in the config had no effect so far, and now would";
                set_variable(&cluster.emqx, port.variable, &number.to_string(), reason, plan);
            }
            Bind::Unknown => {
                plan.note(say!("an address in `{}` had no effect so far, and now has", port.key))
            }
            _ => {}
        }
        plan.note("operator 2.3 ignores a later change of the dashboard's bind");
    }
}

/// Sets it in each template that does not. Returns whether all have it.
fn set_variable(emqx: &Emqx, name: &'static str, value: &str, reason: &'static str, plan: &mut Plan) -> bool {
    let mut is_everywhere = true;
    for env in templates::running(emqx).map(|template| template.spec_part.get("env")) {
        let is_set = env.items().iter().any(|entry| entry.json["name"] == name);
        let summary = say!("added `{}`, since {}", name, reason);
        if !is_set && !plan.append(&env.field, json!({"name": name, "value": value}), summary) {
            plan.flag(&env.field, say!("`{}` is needed, since {}", name, reason), "add it to this list");
            is_everywhere = false;
        }
    }
    is_everywhere
}

fn strategy(cluster: &Cluster, plan: &mut Plan) {
    let strategy = cluster.emqx.spec_part.get("updateStrategy");
    let delay = strategy.get("initialDelaySeconds");
    if delay.json.as_i64().is_some_and(|seconds| seconds < 0) {
        plan.set(
            &delay.field,
            0.into(),
            "set to 0, which is no delay either, since v2 refuses a negative number",
        );
    }
    let evacuation = strategy.get("evacuationStrategy");
    if evacuation.json.is_object() && cluster.operator.is(releases::SERIES_2_2) {
        plan.keep_default(&evacuation.get("waitTakeover"), 0.into());
        plan.note(
            "`updateStrategy.evacuationStrategy` gains `waitHealthCheck`, which is 60 seconds by default",
        );
    }
}

pub(super) fn retire_pre_stop(template: &Template, plan: &mut Plan) {
    let message = "the operator overwrites this hook with one that leaves the cluster";
    let help = "if the work is still needed, do it in a container of `extraContainers`";
    plan.retire(&template.spec_part.at("lifecycle.preStop"), message, help);
}

/// The last of one name wins, and v2 allows only one.
fn drop_repeated_variables(container: &Part, plan: &mut Plan) {
    let entries = container.list("env");
    for (position, entry) in entries.iter().enumerate() {
        let (Some(name), later) = (entry.json["name"].as_str(), &entries[position + 1..]) else { continue };
        let Some(next) = later.iter().position(|other| other.json["name"] == name) else { continue };
        let reference = format!("$({name})");
        let reads_it =
            |other: &Part| other.json["value"].as_str().is_some_and(|value| value.contains(&reference));
        if later[..=next].iter().any(reads_it) {
            let message =
                say!("v2 allows `{}` only once, and a later entry reads this value", Shown::variable(name));
            plan.flag(&entry.field, message, "give this one another name, there and here");
        } else {
            plan.remove(&entry.field, "a later entry of this name wins, and v2 allows only one");
        }
    }
}

/// The operator's own values won so far.
fn drop_reserved_labels(emqx: &Emqx, template: &Part, plan: &mut Plan) {
    for (label, value) in template.at("metadata.labels").entries() {
        let is_reserved =
            label_value(emqx, Role::Core, label).is_some() || label == "apps.emqx.io/pod-template-hash";
        if is_reserved && *value.json != Value::Null {
            plan.remove(&value.field, "it would now beat the operator's own label");
        }
    }
}
