//! Validators of bridges, connectors and actions.

use super::{Validation, each_entry, text_must, word};
use crate::broker::check::{Refusal, demand, license};
use crate::hocon::{Node, Value};

pub(in crate::broker) fn service_account(node: &Node) -> Validation {
    const KEYS: [&str; 5] = ["type", "project_id", "private_key_id", "private_key", "client_email"];
    let is_account = match &node.value {
        Value::String(text) => text.starts_with("file://") || KEYS.iter().all(|key| text.contains(key)),
        Value::Object(object) => KEYS.iter().all(|key| object.get(key).is_some()),
        other => *other == Value::Unknown,
    };
    demand(
        is_account,
        "a service account key in JSON, with type, project_id, private_key_id, private_key and client_email",
    )
}

pub(in crate::broker) fn azure_account_key(node: &Node) -> Validation {
    let is_key = |text: &str| text == "******" || text.starts_with("file://") || license::is_base64(text);
    text_must(node, &is_key, "the key in Base64")
}

pub(in crate::broker) fn snowflake_account(node: &Node) -> Validation {
    text_must(node, &|text| text.contains('-'), "\"ORGID-ACCOUNTNAME\"")
}

pub(in crate::broker) fn s3_tables_arn(node: &Node) -> Validation {
    let is_arn = |text: &str| text.starts_with("arn:aws:s3tables:") && text.contains(":bucket/");
    text_must(node, &is_arn, "\"arn:aws:s3tables:<region>:<account>:bucket/<name>\"")
}

pub(in crate::broker) fn one_placeholder(node: &Node) -> Validation {
    let is_placeholder = |text: &str| text.starts_with("${") && text.ends_with('}');
    text_must(node, &is_placeholder, "one placeholder, such as \"${pub_props}\"")
}

pub(in crate::broker) fn dispatch_key(producer: &Node) -> Validation {
    let strategy = word(producer, "partition_strategy").or(word(producer, "strategy"));
    if strategy == Some("key_dispatch") && word(producer, "message.key") == Some("") {
        let help = "give messages a key, or choose another strategy";
        return Err(
            Refusal::conflict("is empty while the strategy is `key_dispatch`", help, false).at("message.key")
        );
    }
    Ok(())
}

pub(in crate::broker) fn oracle_connectors(map: &Node) -> Validation {
    each_entry(map, &|connector| {
        if connector.get("server").is_some()
            && connector.get("sid").or(connector.get("service_name")).is_none()
        {
            return Err(Refusal::conflict("has neither `sid` nor `service_name`", "set one of them", true));
        }
        Ok(())
    })
}

pub(in crate::broker) fn tdengine_connectors(map: &Node) -> Validation {
    each_entry(map, &|connector| {
        if connector.get("password").or(connector.get("token")).is_none() {
            return Err(Refusal::conflict("has neither `password` nor `token`", "set one of them", true));
        }
        Ok(())
    })
}
