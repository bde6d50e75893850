//! The Services that the operator model predicts for the rules' fixtures and for
//! service_specs.yaml, put to the real API server.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use cluster::Cluster;
use emqx_policy::unstable::rule_entries;
use serde_json::{Value, json};

use crate::case::cases_of;
use crate::predicted_services::predicted_services;
use crate::shipped::example;
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Cluster>] = scenarios![services_are_refused_exactly_when_a_rule_says_so];

fn services_are_refused_exactly_when_a_rule_says_so(cluster: &mut Cluster) -> Result<()> {
    let predictions = predictions()?;
    let mut disagreements = Vec::new();
    for ((manifest, refused), case) in &predictions {
        let printed = cluster.send("create --dry-run=server --validate=false", manifest)?;
        if printed.succeeded == *refused {
            disagreements
                .push(format!("{case}: predicted refused={refused}: {}{}", printed.stdout, printed.stderr));
        }
    }
    ensure!(disagreements.is_empty(), "\n{}", disagreements.join("\n\n"));

    let refused = predictions.keys().filter(|(_, refused)| *refused).count();
    ensure!(refused > 0 && refused < predictions.len(), "the fixtures do not show both outcomes");
    print!("{} distinct Services, {refused} of them refused ... ", predictions.len());
    Ok(())
}

/// Each distinct Service and whether it is refused, with a case that gives it.
fn predictions() -> Result<BTreeMap<(String, bool), String>> {
    let mut predictions = BTreeMap::new();
    let mut predict = |object: &Value, settings: &Value, case: &str| -> Result<()> {
        for service in predicted_services(object, settings)? {
            // Whether a sound Service can have IPv6 is a fact of the cluster, and this one has only IPv4.
            let spec = &service.manifest["spec"];
            let needs_ipv6 = spec["ipFamilies"][0] == "IPv6" || spec["ipFamilyPolicy"] == "RequireDualStack";
            if needs_ipv6 && !service.refused {
                continue;
            }
            predictions
                .entry((service.manifest.to_string(), service.refused))
                .or_insert_with(|| case.to_owned());
        }
        Ok(())
    };
    // What the rules for files find never gets past the CRD, and so never reaches the operator.
    for rule in rule_entries().into_iter().filter(|rule| !rule.is_file_only) {
        for case in cases_of(rule.name).into_iter().filter(|case| !case.needs_file()) {
            for object in [Some(case.object()), case.fixed()].iter().flatten() {
                predict(object, &case.settings(), &format!("{}: {}", rule.name, case.case))?;
            }
        }
    }
    let mut object = example("mended", "broker")?;
    for mut spec in serde_norway::from_str::<Vec<Value>>(include_str!("service_specs.yaml"))? {
        for service_type in ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"] {
            spec["type"] = service_type.into();
            spec["externalName"] = "broker.example".into();
            object["spec"]["listenersServiceTemplate"]["spec"] = spec.clone();
            predict(&object, &json!({}), &spec.to_string())?;
        }
    }
    Ok(predictions)
}
