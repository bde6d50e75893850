//! The files in policies/ and examples/, as a user would get them.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use cluster::Cluster;
use cluster::tools::{self, run};
use emqx_policy::{Settings, Verdict, review};
use serde_json::{Value, json};

use crate::case::request;

/// A change that the docs tell a user to make: in a file under policies/, this text becomes that.
pub type Edit = (&'static str, &'static str, &'static str);

/// What `kubectl apply -k policies/<folder>` would send after the edits.
pub fn render(cluster: &Cluster, folder: &str, edits: &[Edit]) -> Result<Vec<Value>> {
    let copy = cluster.folder().join("policies");
    run(Command::new("cp").args(["-R", "policies/."]).arg(&copy), "")?.success()?;
    for (file, from, to) in edits {
        let path = copy.join(file);
        let text = tools::read(&path)?;
        ensure!(text.contains(from), "policies/{file} has no `{from}`");
        fs::write(&path, text.replacen(from, to, 1))?;
    }
    tools::documents(&cluster.kubectl(&format!("kustomize policies/{folder}"))?.success()?.stdout)
}

pub fn of_kind(manifests: &[Value], ending: &str) -> Vec<Value> {
    manifests.iter().filter(|manifest| tools::text(&manifest["kind"]).ends_with(ending)).cloned().collect()
}

/// The roles and their bindings.
pub fn access_in(manifests: &[Value]) -> Vec<Value> {
    [of_kind(manifests, "ClusterRole"), of_kind(manifests, "ClusterRoleBinding")].concat()
}

/// One of examples/, under another name.
pub fn example(file: &str, name: &str) -> Result<Value> {
    let mut object: Value = serde_norway::from_str(&tools::read(format!("examples/{file}.yaml"))?)?;
    object["metadata"]["name"] = name.into();
    Ok(object)
}

/// A resource with a warning and no error.
pub fn questionable(name: &str) -> Result<Value> {
    let mut object = example("mended", name)?;
    object["spec"]["config"]["data"] = "cluster.discovery_strategy = manual".into();
    Ok(object)
}

/// What the library says of a new resource under the shipped settings, and so what every host must say.
pub fn verdict(object: &Value) -> Result<Verdict> {
    Ok(review(&request(object, None), &Settings::from_json(&json!({"operatorVersion": "2.2.29"}))?))
}
