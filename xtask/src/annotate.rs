//! Embeds the policy's metadata in the module, as `kwctl annotate` would.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use wasm_encoder::{CustomSection, Module, Section};

const SECTION: &str = "io.kubewarden.metadata";

#[derive(clap::Args)]
pub struct Args {
    /// The module as the compiler wrote it
    module: PathBuf,
    /// The policy's metadata
    #[arg(long, default_value = "metadata.yml")]
    metadata: PathBuf,
    /// The Markdown that `kwctl inspect` shows
    #[arg(long, default_value = "policies/kubewarden/README.md")]
    usage: PathBuf,
    /// Where to write the annotated module
    #[arg(long)]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let metadata = complete(&read(&args.metadata)?, &String::from_utf8(read(&args.usage)?)?)
        .with_context(|| format!("{} is not policy metadata", args.metadata.display()))?;
    let module = annotated(read(&args.module)?, &metadata)
        .with_context(|| format!("cannot annotate {}", args.module.display()))?;
    if let Some(folder) = args.output.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(&args.output, &module).with_context(|| format!("cannot write {}", args.output.display()))?;
    println!("{}: {} bytes", args.output.display(), module.len());
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn complete(yaml: &[u8], usage: &str) -> Result<Value> {
    let mut metadata: Value = serde_norway::from_slice(yaml)?;
    let annotations =
        metadata.get_mut("annotations").and_then(Value::as_object_mut).context("`annotations` is missing")?;
    for (name, value) in &*annotations {
        ensure!(value.is_string(), "annotation `{name}` must be a string");
    }
    annotations.insert("io.kubewarden.policy.usage".into(), usage.into());
    metadata["protocolVersion"] = "v1".into();
    Ok(metadata)
}

fn annotated(mut module: Vec<u8>, metadata: &Value) -> Result<Vec<u8>> {
    ensure!(module.starts_with(&Module::HEADER), "it is not a Wasm module");
    // Hosts read the first such section, so a second one would be ignored without a word.
    ensure!(
        !module.windows(SECTION.len()).any(|window| window == SECTION.as_bytes()),
        "it is annotated already"
    );
    CustomSection { name: SECTION.into(), data: serde_json::to_vec(metadata)?.into() }.append_to(&mut module);
    Ok(module)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_section_holds_the_protocol_version_and_the_usage() {
        let metadata = complete(b"annotations: {}", "Use it").unwrap();
        let module = annotated(Module::new().finish(), &metadata).unwrap();
        let json = r#"{"annotations":{"io.kubewarden.policy.usage":"Use it"},"protocolVersion":"v1"}"#;
        assert!(module.ends_with(format!("{SECTION}{json}").as_bytes()));
        assert_eq!(annotated(module, &metadata).unwrap_err().to_string(), "it is annotated already");
    }

    #[test]
    fn input_that_a_host_would_refuse_is_refused() {
        let error = complete(b"annotations: {version: 1.0}", "").unwrap_err();
        assert_eq!(error.to_string(), "annotation `version` must be a string");
        assert_eq!(
            annotated(b"ELF".into(), &Value::Null).unwrap_err().to_string(),
            "it is not a Wasm module"
        );
    }
}
