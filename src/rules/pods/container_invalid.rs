use std::collections::BTreeSet;

use crate::operator::{Cluster, Pods, layout};
use crate::report::{Finding, Showable, Shown, names, say};
use crate::resource::{Part, quantity};
use crate::rules::{Check, Rule, demands};

rule! {
    /// A pod template has a container, port, variable or resource request that Kubernetes refuses.
    ///
    /// The CRD checks only their shape, so the resource is stored and no pod is ever made. The broker's own container
    /// is called `emqx`, and no other may be. A port's name has at most 15 lower-case letters, digits and dashes.
    ///
    /// ## Bad
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       resources:
    ///         requests: {memory: 2Gi}
    ///         limits: {memory: 1Gi}
    /// ```
    ///
    /// ## Good
    /// ```yaml
    /// spec:
    ///   image: emqx/emqx:5.8.9
    ///   coreTemplate:
    ///     spec:
    ///       resources:
    ///         requests: {memory: 1Gi}
    ///         limits: {memory: 2Gi}
    /// ```
    Rule::new("container-invalid", Check::Cluster(check))
}

fn refused(part: &Part, fault: impl Showable, help: &'static str) -> Finding {
    demands::refusal(part, fault, "the pods", help)
}

fn check(cluster: &Cluster, findings: &mut Vec<Finding>) {
    for pods in cluster.pod_sets() {
        check_names(pods, findings);
        check_ports(pods, findings);
        for (_, entry) in
            pods.env.written().filter(|(_, entry)| entry.has("valueFrom") && !entry.get("value").is_empty())
        {
            findings.push(refused(
                entry,
                "this variable has both `value` and `valueFrom`",
                "keep one of them",
            ));
        }
        for entry in pods.template.list("env").iter().filter(|entry| {
            entry.json["name"].as_str().is_some_and(|name| name.contains('='))
                && !entry.get("name").is_unknown()
        }) {
            findings.push(refused(entry, "this variable's name has a `=`", "put the value in `value`"));
        }
        for container in pods.template.other_containers().iter().chain([&pods.template.spec]) {
            check_requests(container, findings);
        }
    }
}

fn check_requests(container: &Part, findings: &mut Vec<Finding>) {
    let limits = &container.json["resources"]["limits"];
    if limits.is_null() {
        return;
    }
    for (name, request) in container.at("resources.requests").entries() {
        if quantity(request.json).zip(quantity(&limits[name])).is_some_and(|(request, limit)| request > limit)
        {
            findings.push(refused(
                &request,
                "this request is above its limit",
                "lower the request, or raise the limit",
            ));
        }
    }
}

fn check_names(pods: &Pods, findings: &mut Vec<Finding>) {
    let mut seen = BTreeSet::new();
    for part in pods.template.other_containers().iter().map(|container| container.get("name")) {
        let Some(name) = part.text() else { continue };
        if name == layout::CONTAINER || !seen.insert(name.to_owned()) {
            let fault = say!("the pod already has a container named `{}`", Shown::name(name));
            findings.push(refused(
                &part,
                &fault,
                "rename it; the template's own fields change the broker's container",
            ));
        } else if !names::is_dns_label(name) {
            findings.push(refused(
                &part,
                "this name is not a DNS label",
                "use lower-case letters, digits and `-`",
            ));
        }
    }
}

fn check_ports(pods: &Pods, findings: &mut Vec<Finding>) {
    for entry in pods.template.list("ports") {
        let (name, number) = (entry.get("name"), entry.get("containerPort"));
        // The operator drops a port whose name or number an earlier one has.
        let kept = pods.port_named(name.json.as_str().unwrap_or_default());
        if kept.is_none_or(|kept| kept.is_some_and(|kept| number.integer() != Some(kept.into()))) {
            continue;
        }
        if name.text().is_some_and(|name| !name.is_empty() && !names::is_port_name(name)) {
            findings.push(refused(
                &name,
                "this is not a valid port name",
                "use at most 15 lower-case letters, digits and `-`",
            ));
        } else if number.integer().is_some_and(|number| !(1..=65535).contains(&number)) {
            findings.push(refused(&number, "this is not a port", "write a number from 1 to 65535"));
        } else if entry
            .get("protocol")
            .text()
            .is_some_and(|protocol| !protocol.is_empty() && !demands::PROTOCOLS.contains(&protocol))
        {
            findings.push(refused(
                &entry.get("protocol"),
                "this is not a valid `protocol`",
                "write TCP or UDP, in that case",
            ));
        }
    }
}
