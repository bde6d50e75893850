//! What the chart renders for the choices that the plain files offer.

use anyhow::Result;
use cluster::Cluster;
use cluster::tools::{documents, text};
use serde_json::Value;

use super::{Host, Rollout};

/// Gatekeeper's constraints are taken out of the ConfigMap from which its Job would apply them.
pub fn rendered(cluster: &Cluster, host: Host, rollout: Rollout) -> Result<Vec<Value>> {
    let engine = match host {
        Host::Webhook => "webhook",
        Host::PolicyServer => "kubewarden",
        Host::Gatekeeper => {
            "gatekeeper,certificate.issuerRef.name=emqx-policy-ca --set-file certificate.caBundle=ca.crt"
        }
    };
    let mode = match rollout {
        Rollout::WarnOnly => "warn",
        Rollout::Enforcing => "enforce,settings.mutate=true",
        Rollout::LookingUp => "enforce,settings.lookups={ConfigMap,EMQX,Secret}",
    };
    let arguments = format!(
        "template emqx-policy CHART --namespace emqx-policy --kube-version 1.30.0
         --set operatorVersion=2.2.29,certificate.certManager=true --set mode={mode} --set engine={engine}"
    );
    let mut manifests = documents(&cluster.helm(&arguments)?.success()?.stdout)?;
    manifests.retain(Value::is_object);
    let of_job: Vec<Value> =
        manifests.extract_if(.., |it| it["metadata"]["name"] == "emqx-policy-constraints").collect();
    for file in of_job.iter().filter_map(|it| it["data"].as_object()).flat_map(|data| data.values()) {
        manifests.extend(documents(text(file))?);
    }
    Ok(manifests)
}
