//! The Services that the operator would make: their ports from `show`, and from `review` whether they are refused.

use std::fs;
use std::process::Command;

use anyhow::Result;
use cluster::tools::{self, items, run, text};
use emqx_policy::{Finding, Settings, Severity, review};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::case::request;

/// The rules whose errors always mean that the API server refuses a Service.
const REFUSALS: [&str; 5] = [
    "listener-without-bind",
    "unreadable-bind",
    "listener-name-invalid",
    "service-template-invalid",
    "service-port-duplicate",
];

pub struct PredictedService {
    /// The Service as the operator would send it.
    pub manifest: Value,
    /// Whether a rule says that the API server refuses it.
    pub refused: bool,
}

/// An entry of `servicePorts` in the output of `show`.
#[derive(Deserialize)]
struct Port {
    service: String,
    name: String,
    /// `None` if the manifest does not show it.
    port: Option<i64>,
    protocol: String,
}

struct Service<'a> {
    /// `listeners` or `dashboard`.
    kind: &'static str,
    template: &'a Value,
    ports: Vec<&'a Port>,
}

/// The Services of a resource, but for those with a port that the manifest does not show.
pub fn predicted_services(object: &Value, settings: &Value) -> Result<Vec<PredictedService>> {
    let mut unmutated = settings.clone();
    unmutated["mutate"] = false.into();
    let findings = review(&request(object, None), &Settings::from_json(&unmutated)?).findings;
    let ports = shown_ports(object, settings)?;
    let services = ["listeners", "dashboard"].map(|kind| Service {
        kind,
        template: &object["spec"][format!("{kind}ServiceTemplate")],
        ports: ports.iter().filter(|port| port.service.ends_with(kind)).collect(),
    });
    Ok(services.iter().filter_map(|service| service.predict(&findings)).collect())
}

fn shown_ports(object: &Value, settings: &Value) -> Result<Vec<Port>> {
    let folder = tools::scratch()?;
    let settings_file = folder.path().join("settings.json");
    fs::write(&settings_file, settings.to_string())?;
    let mut show = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
    show.args(["show", "-", "--format", "json", "--settings"]).arg(settings_file);
    // It fails for a config that cannot be read, and still lists the template's ports.
    let shown: Value = serde_json::from_str(&run(&mut show, &object.to_string())?.stdout)?;
    items(&shown["resources"][0]["servicePorts"]).iter().map(|port| Ok(Port::deserialize(port)?)).collect()
}

impl Service<'_> {
    fn predict(&self, findings: &[Finding]) -> Option<PredictedService> {
        let refused = findings.iter().any(|finding| self.is_refused_by(finding));
        // No rule speaks of the Service if the broker refuses the bind first, or may rewrite it.
        let is_about_a_bind =
            |finding: &Finding| finding.key.as_ref().is_some_and(|key| key.ends_with(".bind"));
        let is_uncertain = !refused
            && self.ports.iter().any(|port| port.port == Some(0))
            && findings.iter().any(is_about_a_bind);
        Some(PredictedService { manifest: self.manifest().filter(|_| !is_uncertain)?, refused })
    }

    fn is_refused_by(&self, finding: &Finding) -> bool {
        let field = finding.field();
        let is_in_template = field.starts_with(&format!("spec.{}ServiceTemplate", self.kind));
        let is_about_dashboard = field.starts_with("spec.dashboardServiceTemplate");
        finding.severity == Severity::Error
            && match finding.rule {
                "label-invalid" => is_in_template,
                "load-balancer-class" => is_in_template && self.template["spec"]["type"] != "LoadBalancer",
                rule => REFUSALS.contains(&rule) && is_about_dashboard == (self.kind == "dashboard"),
            }
    }

    fn manifest(&self) -> Option<Value> {
        let mut spec = self.template["spec"].as_object().cloned().unwrap_or_default();
        spec.insert("selector".into(), json!({"apps.emqx.io/instance": "broker"}));
        spec.insert("ports".into(), self.port_manifests().filter(|ports| !ports.is_empty())?.into());
        let written = &self.template["metadata"];
        let metadata = json!({"name": format!("broker-{}", self.kind), "labels": written["labels"], "annotations": written["annotations"]});
        Some(json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec}))
    }

    /// The template's entries that the operator keeps come first, in their order. They go out as they are written.
    fn port_manifests(&self) -> Option<Vec<Value>> {
        let mut written = items(&self.template["spec"]["ports"]).iter();
        let manifest = |port: &&Port| {
            let number = port.port?;
            let is_its_entry = |entry: &&Value| {
                text(&entry["name"]) == port.name && entry["port"].as_i64().unwrap_or(0) == number
            };
            let Some(entry) = written.find(is_its_entry) else {
                return Some(
                    json!({"name": port.name, "protocol": port.protocol, "port": number, "targetPort": number}),
                );
            };
            // The operator cannot read a resource with a larger number, and so sends no Service.
            let is_readable = entry["targetPort"].as_i64().is_none_or(|target| i32::try_from(target).is_ok());
            is_readable.then(|| entry.clone())
        };
        self.ports.iter().map(manifest).collect()
    }
}
