//! The ports of containers and Services, which each operator joins with its own in another way.

use std::collections::BTreeSet;

use serde_json::Value;

use super::plan::Plan;
use super::templates;
use crate::deployment::{Cluster, Reuse};
use crate::kubernetes::{Context, Part};
use crate::operator::{DASHBOARD, DASHBOARD_HTTPS, DashboardPort};
use crate::report::{Shown, say};
use crate::resource::{Role, ServiceKind, Template};

/// From operator 2.2 on, the default probes look for a container port named `dashboard`. The operator adds none if
/// the template has its number under another name.
pub(super) fn name_the_dashboard(cluster: &Cluster, plan: &mut Plan) {
    let emqx = &cluster.emqx;
    let Some(number) = cluster.dashboard_ports.first().and_then(|port| port.number) else { return };
    for template in templates::running(emqx) {
        rename_container_port(cluster, template, number, DASHBOARD, plan);
    }
    let written = emqx.spec_part.at("dashboardServiceTemplate.spec").list("ports");
    if written.iter().all(|port| port.json["port"] != number) {
        plan.note("the dashboard Service's port is now named `dashboard`, and no longer `dashboard-listeners-http-bind`; change an Ingress or a monitor that uses that name");
    }
}

/// Returns the port that has this number, if it had another name.
fn rename_container_port<'a>(
    cluster: &Cluster,
    template: &Template<'a>,
    number: i32,
    name: &'static str,
    plan: &mut Plan,
) -> Option<Part<'a>> {
    let (spec, ports) = (&template.spec_part, template.spec_part.list("ports"));
    let is_taken = ports.iter().any(|port| port.json["name"] == name);
    let port = ports.into_iter().find(|port| port.json["containerPort"] == number).filter(|_| !is_taken)?;
    plan.set(
        &port.field.key("name"),
        name.into(),
        say!("named `{}`, which the default probes look for", name),
    );

    let mut users = Vec::new();
    for probe in ["startupProbe", "readinessProbe", "livenessProbe"].map(|key| spec.get(key)) {
        users.extend([probe.at("httpGet.port"), probe.at("tcpSocket.port")]);
    }
    users.extend(
        ["lifecycle.postStart.httpGet.port", "lifecycle.preStop.httpGet.port"].map(|key| spec.at(key)),
    );
    for (kind, service) in templates::services(&cluster.emqx) {
        let behind =
            if kind == ServiceKind::Dashboard { Role::Core } else { cluster.deployment.serving().role };
        let ports = service.get("spec").list("ports");
        users.extend(ports.iter().filter(|_| behind == template.role).map(|port| port.get("targetPort")));
    }
    for user in users.iter().filter(|user| user.json.is_string() && *user.json == port.json["name"]) {
        plan.set(&user.field, name.into(), say!("the port is now named `{}`", name));
    }
    Some(port)
}

/// In v3beta1 the dashboard's container ports follow the config, and a template may not have them.
pub(super) fn leave_the_dashboard(cluster: &Cluster, template: &Template, plan: &mut Plan) {
    let renamed = |port: &DashboardPort| {
        rename_container_port(cluster, template, port.number?, port.name, plan).map(|port| port.field)
    };
    let renamed: Vec<_> = cluster.dashboard_ports.iter().filter_map(renamed).collect();
    for port in without_repeats(&template.spec_part, "containerPort", plan) {
        if ![DASHBOARD, DASHBOARD_HTTPS].iter().any(|name| port.json["name"] == *name)
            && !renamed.contains(&port.field)
        {
            continue;
        }
        if port.has("hostPort") {
            let message = "the operator now makes the dashboard's ports itself, and gives them no `hostPort`";
            plan.retire(&port, message, "reach the dashboard through its Service");
        } else {
            plan.remove(&port.field, "the operator now makes the dashboard's ports from the config");
        }
    }
}

/// Operator 3 lets a template's port replace a derived one only by name.
pub(super) fn merge_by_name(cluster: &Cluster, plan: &mut Plan) {
    let (journey, object) = (plan.journey, plan.object().clone());
    let Ok(emqx) = journey.emqx(&object) else { return };
    let after = Cluster::new(emqx, None, cluster.settings, Context::NONE, &Reuse::default());
    for (kind, template) in templates::services(&cluster.emqx) {
        let derived: Vec<(&str, Option<i32>, bool)> = match kind {
            ServiceKind::Dashboard => {
                after.dashboard_ports.iter().map(|it| (it.name, it.number, false)).collect()
            }
            ServiceKind::Listeners => {
                let all = after.listener_ports.kept.iter().chain(&after.listener_ports.dropped);
                all.map(|it| (it.name.as_str(), it.number, it.is_udp)).collect()
            }
        };
        let written = without_repeats(&template.get("spec"), "port", plan);
        for &(name, number, is_udp) in &derived {
            let has_socket = |port: &&Part| {
                number.is_some_and(|number| port.json["port"] == number)
                    && (port.json["protocol"] == "UDP") == is_udp
            };
            let is_replaced = written.iter().any(|port| port.json["name"] == name);
            let Some(port) = written.iter().find(has_socket).filter(|_| !is_replaced) else { continue };
            let shown = Shown::name(name);
            if derived.iter().any(|(other, ..)| port.json["name"] == *other) {
                let message = say!("this port replaced `{}` by its number, and another by its name", shown);
                plan.flag(
                    &port.field,
                    message,
                    "give it another number, or turn one of the two listeners off",
                );
                continue;
            }
            plan.set(
                &port.field.key("name"),
                name.into(),
                say!("named `{}`, so that it still replaces that port", shown),
            );
            if let Some(old) = port.json["name"].as_str() {
                plan.note(say!(
                    "the {} Service's port `{}` is now `{}`; change a route or a monitor that uses the old name",
                    kind,
                    Shown::name(old),
                    shown
                ));
            }
        }
    }
}

/// Removes the ports that the old operator dropped for an earlier one, and returns the others.
fn without_repeats<'a>(owner: &Part<'a>, number_key: &str, plan: &mut Plan) -> Vec<Part<'a>> {
    let (mut names, mut numbers) = (BTreeSet::new(), BTreeSet::new());
    let mut ports = owner.list("ports");
    ports.retain(|port| port.json.is_object());
    ports.retain(|port| {
        let [name, number] = ["name", number_key].map(|key| Value::to_string(&port.json[key]));
        let is_repeat = names.contains(&name) || numbers.contains(&number);
        if is_repeat {
            plan.remove(
                &port.field,
                "the operator dropped it for an earlier port of that name or number, and no longer would",
            );
        } else {
            names.insert(name);
            numbers.insert(number);
        }
        !is_repeat
    });
    ports
}
