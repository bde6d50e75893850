//! Runs a Kubewarden module as policy-server does: compiled once, with a fresh instance for every call.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use wapc::{HostCallback, WapcHost};
use wasmtime_provider::{ResourceLimits, WasmtimeEngineProviderBuilder, WasmtimeEngineProviderPre};

/// A compiled module, which threads can share.
pub struct Module(WasmtimeEngineProviderPre);

/// What a module asks of its host.
pub struct HostCall {
    /// Such as `kubewarden/kubernetes/get_resource`.
    pub name: String,
    pub payload: Value,
}

impl Module {
    /// Where `make policy` writes the module.
    pub fn built_path() -> PathBuf {
        workspace().join("dist/policy.wasm")
    }

    /// Loads the module that `make policy` wrote.
    pub fn built() -> Result<Self> {
        Self::load(Self::built_path())
    }

    /// Compiles a module, or takes the machine code from an earlier run.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_within(path, None)
    }

    /// The same, for instances that trap rather than grow their memory beyond a number of bytes.
    pub fn load_within(path: impl AsRef<Path>, max_memory_size: Option<usize>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = fs::read(path)
            .with_context(|| format!("cannot read {}; `make policy` builds the module", path.display()))?;
        let compiled = WasmtimeEngineProviderBuilder::new()
            .module_bytes(&bytes)
            .enable_cache(Some(&workspace().join("target/module-cache")))
            .enable_resource_limits(ResourceLimits { max_memory_size, max_table_elements: None })
            .build_pre()
            .with_context(|| format!("{} is not a waPC module", path.display()))?;
        Ok(Self(compiled))
    }

    /// Answers one waPC call from a fresh instance. A trap is an error.
    pub fn call(&self, operation: &str, payload: &[u8]) -> Result<Vec<u8>> {
        self.call_with(operation, payload, None)
    }

    fn call_with(&self, operation: &str, payload: &[u8], host: Option<Box<HostCallback>>) -> Result<Vec<u8>> {
        let instance = WapcHost::new(Box::new(self.0.rehydrate(None)?), host)?;
        instance.call(operation, payload).with_context(|| format!("the module failed in `{operation}`"))
    }

    /// The module's `ValidationResponse` to an AdmissionRequest.
    pub fn validate(&self, request: &Value, settings: &Value) -> Result<Value> {
        self.validate_with(request, settings, |_| Err("this host takes no calls".into()))
    }

    /// The same, where `host` answers the module's calls, or gives the text of an error.
    pub fn validate_with(
        &self,
        request: &Value,
        settings: &Value,
        host: impl Fn(HostCall) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Result<Value> {
        let callback = move |_, binding: &str, namespace: &str, operation: &str, payload: &[u8]| {
            let name = [binding, namespace, operation].join("/");
            let reply = host(HostCall { name, payload: serde_json::from_slice(payload)? })?;
            Ok(serde_json::to_vec(&reply)?)
        };
        let payload = serde_json::to_vec(&json!({"request": request, "settings": settings}))?;
        let answer = self.call_with("validate", &payload, Some(Box::new(callback)))?;
        serde_json::from_slice(&answer).context("the module's answer is not JSON")
    }
}

fn workspace() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(3).unwrap_or(package)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_module_is_reported_with_the_way_to_build_it() {
        let error = std::thread::spawn(|| Module::load("absent.wasm")).join().unwrap().err().unwrap();
        assert_eq!(error.to_string(), "cannot read absent.wasm; `make policy` builds the module");
    }
}
