//! The labels, volumes and mounts that the operator puts on every pod.

use super::{Operator, releases};
use crate::resource::{Emqx, Role};

pub(crate) const CONTAINER: &str = "emqx";
pub(crate) const HOME: &str = "/opt/emqx";
pub(crate) const DATA_DIR: &str = "/opt/emqx/data";
/// Erlang distribution and RPC.
pub(crate) const CLUSTER_PORTS: [i32; 2] = [4370, 5369];

/// `None` if the operator does not set this label; `Some(None)` if the manifest does not show its value.
pub(crate) fn label_value(emqx: &Emqx, role: Role, label: &str) -> Option<Option<String>> {
    match label.strip_prefix("apps.emqx.io/")? {
        "instance" => Some(emqx.name().map(str::to_owned)),
        "managed-by" => Some(Some("emqx-operator".into())),
        "db-role" => Some(Some(role.to_string())),
        _ => None,
    }
}

/// Whether the operator makes a volume of this name; `None` if that depends on a resource name that is not known.
pub(crate) fn makes_volume(emqx: &Emqx, role: Role, operator: Operator, volume: &str) -> Option<bool> {
    let is_early = operator.is(releases::BEFORE_2_2);
    if volume == "bootstrap-config" || volume == if is_early { "bootstrap-user" } else { "bootstrap-api-key" }
    {
        return Some(true);
    }
    let set = volume.strip_suffix("-data").or_else(|| volume.strip_suffix("-log").filter(|_| !is_early));
    match set {
        // Before 2.2.1 the volumes follow the template's own name.
        Some(_)
            if !operator.is(releases::IGNORES_TEMPLATE_NAMES)
                && emqx.template(role).whole.get("metadata").has("name") =>
        {
            None
        }
        Some(set) => Some(set.strip_prefix(emqx.name()?) == Some(&format!("-{role}"))),
        None => Some(false),
    }
}

pub(crate) fn mounts_path(operator: Operator, path: &str) -> bool {
    match path {
        DATA_DIR | "/opt/emqx/etc/emqx.conf" => true,
        "/opt/emqx/log" | "/opt/emqx/data/bootstrap_api_key" => operator.is(releases::FROM_2_2),
        "/opt/emqx/etc/base.hocon" => operator.is(releases::MOUNTS_BASE_HOCON),
        _ => false,
    }
}

/// Whether `path` is `directory`, or lies below it.
pub(crate) fn is_within(path: &str, directory: &str) -> bool {
    path.strip_prefix(directory.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
