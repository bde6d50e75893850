//! The built module, with host calls that fail in policy-server's words.

use std::sync::LazyLock;

use anyhow::Result;
use module_host::{HostCall, Module};
use serde_json::Value;

use crate::store::{Reply, Store, text};
use crate::{Outcome, lines};

static MODULE: LazyLock<Module> =
    LazyLock::new(|| Module::built().unwrap_or_else(|fault| panic!("{fault:#}")));

pub fn judge(store: &Store, request: &Value, settings: &Value) -> Result<Outcome> {
    let (store, is_scale) = (store.clone(), request["subResource"] == "scale");
    let answer = MODULE.validate_with(request, settings, move |HostCall { name, payload }| {
        assert_eq!(name, "kubewarden/kubernetes/get_resource");
        assert_eq!(payload["disable_cache"], is_scale, "only a scale needs the very latest");
        get_resource(&store, &payload).map_err(|fault| format!("Callback evaluation failure: {fault}"))
    })?;
    Ok(Outcome {
        denial: (answer["accepted"] != true).then(|| text(&answer["message"]).into()),
        warnings: lines(&answer["warnings"]),
        printed: answer.to_string(),
    })
}

fn get_resource(store: &Store, asked: &Value) -> Result<Value, String> {
    let [version, kind, namespace, name] =
        ["api_version", "kind", "namespace", "name"].map(|key| text(&asked[key]));
    match store.get(namespace, format!("{version}/{kind}/{name}")) {
        Reply::Object(object) => Ok(object),
        Reply::Absent => Err(format!(
            "Cannot find {version}/{kind} named '{name}' inside of namespace 'Some({namespace:?})'"
        )),
        Reply::KindNotServed => Err(format!("Cannot find resource {version}/{kind}")),
        Reply::Forbidden => Err(format!("ApiError: {kind} {name:?} is forbidden")),
        Reply::Hang => Err("the request timed out".into()),
    }
}
