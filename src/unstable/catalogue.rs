//! The rules, their fixes and the operator model, for the rule harness and the end-to-end tests.

use serde_json::{Value, json};

use crate::admission::{self, Subject};
use crate::operator::{Cluster, Port, Service, Target};
use crate::resource::{Reading, Resource};
use crate::rules::{self, Check};
use crate::{AppliedFix, Finding, Settings, Severity};

pub struct RuleEntry {
    pub name: &'static str,
    pub family: &'static str,
    pub summary: &'static str,
    pub page: String,
    pub is_opt_in: bool,
    pub is_file_only: bool,
}

pub fn rule_entries() -> Vec<RuleEntry> {
    let rules =
        rules::families().iter().flat_map(|&(family, rules)| rules.iter().map(move |rule| (family, rule)));
    rules
        .map(|(family, rule)| RuleEntry {
            name: rule.name,
            family,
            summary: rule.summary(),
            page: rule.page(),
            is_opt_in: rule.is_opt_in,
            is_file_only: matches!(rule.check, Check::File),
        })
        .collect()
}

/// Makes every fix, as the CLI does.
pub fn fix(object: &Value, old: Option<&Value>, settings: &Settings) -> (Value, Vec<AppliedFix>) {
    admission::fix(Subject { object, old, reading: Reading::File, is_fragment: false }, settings)
}

pub struct PredictedService {
    /// The Service as the operator would send it.
    pub manifest: Value,
    /// Whether a rule says that the API server refuses it.
    pub refused: bool,
}

/// The rules whose errors always mean that the API server refuses a Service.
const REFUSALS: [&str; 5] = [
    "listener-without-bind",
    "unreadable-bind",
    "listener-name-invalid",
    "service-template-invalid",
    "service-port-duplicate",
];

/// The Services of a resource, but for those with a port that the manifest does not show.
pub fn predicted_services(object: &Value, settings: &Settings) -> Vec<PredictedService> {
    let Some(Resource::Emqx(emqx)) = Resource::of(object, Reading::Admission) else { return Vec::new() };
    let cluster = Cluster::new(emqx, settings);
    let unmutated = Settings { mutate: false, ..settings.clone() };
    let verdict = admission::judge(
        Subject { object, old: None, reading: Reading::Admission, is_fragment: false },
        &unmutated,
        Default::default(),
    );
    let predict = |service: &Service| {
        let errors = || verdict.findings.iter().filter(|finding| finding.severity == Severity::Error);
        let refused = errors().any(|finding| is_refusal(finding, service));
        // No rule speaks of the Service if the broker refuses the bind first, or may rewrite it.
        let is_about_a_bind =
            |finding: &Finding| finding.key.as_ref().is_some_and(|key| key.ends_with(".bind"));
        let is_uncertain = !refused
            && service.ports.iter().any(|port| port.number == Some(0))
            && verdict.findings.iter().any(is_about_a_bind);
        Some(PredictedService { manifest: manifest(service).filter(|_| !is_uncertain)?, refused })
    };
    cluster.services().filter_map(predict).collect()
}

fn is_refusal(finding: &Finding, service: &Service) -> bool {
    let (field, template) = (finding.field(), service.template.whole.field.to_string());
    let dashboard = "spec.dashboardServiceTemplate";
    match finding.rule {
        "label-invalid" => field.starts_with(&template),
        "load-balancer-class" => {
            field.starts_with(&template) && service.template.service_type() != Some("LoadBalancer")
        }
        rule => REFUSALS.contains(&rule) && field.starts_with(dashboard) == (template == dashboard),
    }
}

fn manifest(service: &Service) -> Option<Value> {
    let ports: Vec<Value> = service.ports.iter().map(port_manifest).collect::<Option<_>>()?;
    let mut spec = service.template.spec.json.as_object().cloned().unwrap_or_default();
    spec.insert("selector".into(), json!({"apps.emqx.io/instance": "broker"}));
    spec.insert("ports".into(), (!ports.is_empty()).then_some(ports)?.into());
    let written = &service.template.whole.json["metadata"];
    let metadata = json!({"name": format!("broker-{}", service.template.kind), "labels": written["labels"], "annotations": written["annotations"]});
    Some(json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec}))
}

fn port_manifest(port: &Port) -> Option<Value> {
    let number = port.number.filter(|_| port.target != Target::Unknown)?;
    Some(match port.entry() {
        Some(entry) => entry.json.clone(),
        None => json!({"name": port.name, "protocol": port.protocol, "port": number, "targetPort": number}),
    })
}
