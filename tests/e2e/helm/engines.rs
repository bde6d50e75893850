//! The other two engines, of which the cluster has only the CRDs.

use std::thread;

use anyhow::{Result, anyhow, ensure};
use cluster::tools::{Printed, items, run, text};
use serde_json::{Value, json};
use testbed::eventually;

use super::{NAMESPACE, Site, expect};
use crate::suite::{Scenario, scenarios};

pub const SCENARIOS: &[Scenario<Site>] = scenarios![
    each_mode_has_kubewarden_policies_of_its_own,
    the_audit_names_what_the_operator_serves,
    one_install_waits_for_the_crd_of_gatekeepers_constraints,
];

const JOB: &str = "job/emqx-policy-constraints";

fn each_mode_has_kubewarden_policies_of_its_own(site: &mut Site) -> Result<()> {
    let check = |wanted: &[&str]| {
        let describe = |policy: &Value| {
            let (spec, name) = (&policy["spec"], text(&policy["metadata"]["name"]));
            format!("{name} {} {}", text(&spec["mode"]), spec["failurePolicy"].as_str().unwrap_or("Fail"))
        };
        let found: Vec<_> =
            items(&site.get("clusteradmissionpolicies")?["items"]).iter().map(describe).collect();
        ensure!(found == wanted, "{found:?}");
        Ok(())
    };
    let warning = ["emqx-audit monitor Ignore", "emqx-scale-warn monitor Ignore", "emqx-warn monitor Ignore"];
    expect(
        &site.install("--set engine=kubewarden,scaleGuard=true,settings.mutate=true")?,
        "only in enforce mode",
    )?;
    check(&warning)?;
    site.upgrade("--set mode=enforce")?;
    check(&["emqx-default protect Fail", "emqx-enforce protect Fail", "emqx-scale-enforce protect Ignore"])?;
    site.upgrade("--set mode=warn")?;
    check(&warning)?;
    site.uninstall(",clusteradmissionpolicies")
}

fn the_audit_names_what_the_operator_serves(site: &mut Site) -> Result<()> {
    for (operator, version) in [("2.1.4", "v2alpha1"), ("2.3.0", "v2beta1"), ("3.0.0-rc.4", "v3beta1")] {
        site.install(&format!("--set engine=kubewarden,operatorVersion={operator}"))?;
        let rule = &site.get("clusteradmissionpolicy/emqx-audit")?["spec"]["rules"][1];
        ensure!(rule["apiVersions"] == json!([version]), "{operator}: {rule}");
    }
    Ok(())
}

fn one_install_waits_for_the_crd_of_gatekeepers_constraints(site: &mut Site) -> Result<()> {
    let site = &*site;
    let check = |action: &str, enforces: bool| {
        let (errors, warnings) = (site.get("emqxpolicy/emqx-errors")?, site.get("emqxpolicy/emqx-warnings")?);
        let found = json!([
            errors["spec"]["enforcementAction"],
            warnings["spec"]["parameters"]["settings"]["enforce"]
        ]);
        ensure!(found == json!([action, enforces]), "{found}");
        Ok(())
    };
    let before_the_crd = |job: &Value| {
        expect(&attempt(site, job)?.refusal()?, "no matches for kind \"EmqxPolicy\"")?;
        site.cluster.apply_all(&[crd_for(&site.get("constrainttemplate/emqxpolicy")?)]).map(drop)
    };
    with_the_job(site, || site.install("--set engine=gatekeeper"), before_the_crd)?;
    check("dryrun", false)?;
    with_the_job(site, || site.upgrade("--set mode=enforce"), |_| Ok(()))?;
    check("deny", true)?;
    with_the_job(site, || Ok(site.helm("rollback policy")?.success()?.stdout), |_| Ok(()))?;
    check("dryrun", false)?;
    site.uninstall(",providers,constrainttemplates")
}

/// While Helm waits for its hook, does what the Job's controller would.
fn with_the_job(
    site: &Site,
    helm: impl FnOnce() -> Result<String> + Send,
    first: impl FnOnce(&Value) -> Result<()>,
) -> Result<()> {
    thread::scope(|scope| {
        let helm = scope.spawn(helm);
        let job = eventually("the Job", || site.get(JOB));
        let ran = job.and_then(|job| {
            let ran = first(&job)
                .and_then(|()| eventually("the Job to succeed", || attempt(site, &job)?.success()));
            complete(site, &job).and(ran)
        });
        helm.join().map_err(|_| anyhow!("the thread that runs Helm panicked"))?.and(ran).map(drop)
    })
}

fn attempt(site: &Site, job: &Value) -> Result<Printed> {
    run(&mut site.cluster.container(job, "kubectl", None)?, "")
}

fn complete(site: &Site, job: &Value) -> Result<()> {
    let time = &job["metadata"]["creationTimestamp"];
    let conditions = ["SuccessCriteriaMet", "Complete"].map(|name| json!({"type": name, "status": "True"}));
    let status = json!({"status": {"succeeded": 1, "startTime": time, "completionTime": time, "conditions": conditions}});
    let patch =
        format!("--namespace {NAMESPACE} patch {JOB} --subresource status --type merge --patch {status}");
    site.cluster.kubectl(&patch)?.success().map(drop)
}

/// The CRD that Gatekeeper makes of a template, with the template's own schema for the parameters.
fn crd_for(template: &Value) -> Value {
    let (name, crd) = (text(&template["metadata"]["name"]), &template["spec"]["crd"]["spec"]);
    let spec = json!({"type": "object", "properties": {
        "enforcementAction": {"type": "string"},
        "match": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
        "parameters": crd["validation"]["openAPIV3Schema"],
    }});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{name}.constraints.gatekeeper.sh")},
        "spec": {
            "group": "constraints.gatekeeper.sh",
            "scope": "Cluster",
            "names": {"kind": crd["names"]["kind"], "plural": name},
            "versions": [{"name": "v1beta1", "served": true, "storage": true,
                "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}}],
        },
    })
}
