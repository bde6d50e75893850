//! Writes Artifact Hub's entry with the fields that `kwctl scaffold artifacthub` gives. It needs no kwctl.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const METADATA: &str = "metadata.yml";
const PACKAGE: &str = "artifacthub-pkg.yml";
const ADDRESS: &str = "io.kubewarden.policy.ociUrl";
const HEADER: &str = "# Written by `make artifacthub REGISTRY=...` from metadata.yml and questions-ui.yml. Edit only createdAt here.\n";

#[derive(clap::Args)]
pub struct Args {
    /// Where `make push` puts the module, as HOST or HOST/PATH
    #[arg(long)]
    registry: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    rules: serde_norway::Value,
    mutating: bool,
    context_aware_resources: BTreeSet<Resource>,
    annotations: BTreeMap<String, String>,
}

#[derive(Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "camelCase")]
struct Resource {
    api_version: String,
    kind: String,
}

pub fn run(args: &Args) -> Result<()> {
    let metadata = with_registry(&read(METADATA)?, &args.registry)?;
    let package = package(&metadata, &read("questions-ui.yml")?, &read(PACKAGE)?)?;
    fs::write(METADATA, metadata)?;
    Ok(fs::write(PACKAGE, package)?)
}

fn read(path: &str) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {path}"))
}

/// The text is edited, so that its comments stay.
fn with_registry(metadata: &str, registry: &str) -> Result<String> {
    let is_part = |part: &str| {
        !part.is_empty() && part.chars().all(|it| it.is_ascii_alphanumeric() || "-._:".contains(it))
    };
    ensure!(registry.split('/').all(is_part), "the registry must be HOST or HOST/PATH, without a scheme");
    let line = metadata.lines().find(|line| line.contains(ADDRESS)).context(format!("no {ADDRESS}"))?;
    Ok(metadata.replace(line, &format!("  {ADDRESS}: {registry}/emqx-policy")))
}

/// `createdAt` is taken from the `former` entry. Pushes are stamped with it, so a new one would change their digests.
fn package(metadata: &str, questions: &str, former: &str) -> Result<String> {
    let metadata: Metadata = serde_norway::from_str(metadata)?;
    let former: Value = serde_norway::from_str(former)?;
    let annotation = |name: &str| metadata.annotations.get(name).context(format!("{METADATA} has no {name}"));
    let policy = |name: &str| annotation(&format!("io.kubewarden.policy.{name}"));
    let module = format!("{}:v{}", annotation(ADDRESS)?, policy("version")?);
    let package = json!({
        "version": policy("version")?,
        "name": policy("title")?,
        "displayName": annotation("io.artifacthub.displayName")?,
        "createdAt": former["createdAt"],
        "description": policy("description")?,
        "license": policy("license")?,
        "containersImages": [{"name": "policy", "image": module}],
        "keywords": annotation("io.artifacthub.keywords")?.split(',').map(str::trim).collect::<Vec<_>>(),
        "install": format!(
            "Get the module with kwctl, and make a ClusterAdmissionPolicy for it:\n```console\n\
             kwctl pull {module}\nkwctl scaffold manifest -t ClusterAdmissionPolicy registry://{module}\n```\n"
        ),
        "provider": {"name": "kubewarden"},
        "recommendations": [{"url": "https://artifacthub.io/packages/helm/kubewarden/kubewarden-controller"}],
        "annotations": {
            "kubewarden/contextAwareResources": serde_norway::to_string(&metadata.context_aware_resources)?,
            "kubewarden/mutation": metadata.mutating.to_string(),
            "kubewarden/questions-ui": questions,
            "kubewarden/resources": annotation("io.artifacthub.resources")?,
            "kubewarden/rules": serde_norway::to_string(&metadata.rules)?,
        },
    });
    Ok(HEADER.to_owned() + &serde_norway::to_string(&package)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHIPPED_METADATA: &str = include_str!("../../metadata.yml");
    const SHIPPED_QUESTIONS: &str = include_str!("../../questions-ui.yml");
    const SHIPPED_PACKAGE: &str = include_str!("../../artifacthub-pkg.yml");

    #[test]
    fn the_entry_follows_the_metadata_and_the_form() {
        let wanted = package(SHIPPED_METADATA, SHIPPED_QUESTIONS, SHIPPED_PACKAGE).unwrap();
        assert!(wanted == SHIPPED_PACKAGE, "run `make artifacthub REGISTRY=...`; it would write:\n{wanted}");
    }

    #[test]
    fn another_registry_takes_every_place_of_the_former() {
        let former = with_registry(SHIPPED_METADATA, "former.example.com").unwrap();
        let metadata = with_registry(&former, "localhost:5000/team").unwrap();
        let entry = package(&metadata, SHIPPED_QUESTIONS, SHIPPED_PACKAGE).unwrap();
        let module = concat!("localhost:5000/team/emqx-policy:v", env!("CARGO_PKG_VERSION"));
        assert_eq!(entry.matches(module).count(), 3);
        assert!(!(metadata + &entry).contains("former.example.com"));
    }

    #[test]
    fn what_is_no_registry_is_refused() {
        for registry in ["", "oci://example.com", "example.com/", "a b"] {
            assert!(with_registry(SHIPPED_METADATA, registry).is_err(), "{registry}");
        }
    }
}
