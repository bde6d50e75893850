//! Getting one object through Kubewarden's host call. A list would start a watch, and hang without access.

use kubewarden_policy_sdk::wapc_guest;

use crate::admission::{Answer, Lookup};

pub(super) fn get(Lookup { api_version, kind, namespace, name, must_be_current }: &Lookup) -> Answer {
    // The names are DNS names, which need no escaping.
    let request = format!(
        r#"{{"api_version":"{api_version}","kind":"{kind}","name":"{name}","namespace":"{namespace}","disable_cache":{must_be_current}}}"#
    );
    match wapc_guest::host_call("kubewarden", "kubernetes", "get_resource", request.as_bytes()) {
        Ok(reply) => serde_json::from_slice(&reply).map_or(Answer::Unknown, Answer::Found),
        // "Cannot find" alone is also said of a kind that the cluster does not serve.
        Err(error)
            if error.to_string().contains(&format!("Cannot find {api_version}/{kind} named '{name}'")) =>
        {
            Answer::Absent
        }
        Err(_) => Answer::Unknown,
    }
}
