//! The `${NAME}` variables that Flux fills in before a file reaches the cluster, and what only looks like them.

use serde_json::Value;

/// How a resource, or a part of one, reached the policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// From the API server: pruned, defaulted, and with nothing left to substitute.
    Admission,
    /// From a file, where a `${NAME}` in a field stands for a value that Flux will fill in.
    File,
    /// The same for a value that the broker gets, where its own placeholders are text.
    BrokerValueInFile,
    /// From a file that is known to pass through Flux, which replaces every `${NAME}`, in the config text too.
    FluxFile,
}

/// What the broker fills in, in authentication, authorization and actions. Each may go on with a path.
const PLACEHOLDERS: &[&str] = &[
    // A client.
    "username",
    "clientid",
    "password",
    "peerhost",
    "peerport",
    "peername",
    "sockname",
    "cert_subject",
    "cert_common_name",
    "cert_pem",
    "client_attrs",
    "zone",
    "listener",
    "mountpoint",
    "proto_name",
    "proto_ver",
    // What it asks for.
    "topic",
    "action",
    "access",
    "qos",
    "retain",
    // The fields of a rule's message or event, and all of them.
    "id",
    "payload",
    "flags",
    "headers",
    "pub_props",
    "user_properties",
    "timestamp",
    "publish_received_at",
    "node",
    "event",
    "metadata",
    "reason",
    "reason_code",
    "result",
    "keepalive",
    "clean_start",
    "expiry_interval",
    "is_bridge",
    "connected_at",
    "disconnected_at",
    "conn_props",
    "disconn_props",
    "sub_props",
    "unsub_props",
    "puback_props",
    "from_clientid",
    "from_username",
    "authz_source",
    "message_received_at",
    "dup",
    ".",
    // A literal `$`.
    "$",
];

fn is_placeholder(name: &str) -> bool {
    let path = name.strip_prefix('.').filter(|path| !path.is_empty()).unwrap_or(name);
    let is_path = |rest: &str| rest.starts_with(['.', '[']) && !rest.contains([':', '=', '$']);
    PLACEHOLDERS
        .iter()
        .any(|known| path.strip_prefix(known).is_some_and(|rest| rest.is_empty() || is_path(rest)))
}

/// What stands between each `${` and the `}` after it.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let closed = &text[..text.rfind('}').unwrap_or(0)];
    closed.split("${").skip(1).map(|rest| rest.split('}').next().unwrap_or(rest))
}

pub(crate) fn has_flux_variable(text: &str) -> bool {
    names_in(text).next().is_some()
}

impl Reading {
    pub(crate) fn is_left_to_flux(self, text: &str) -> bool {
        match self {
            Self::Admission => false,
            Self::File | Self::FluxFile => has_flux_variable(text),
            Self::BrokerValueInFile => !names_in(text).all(is_placeholder),
        }
    }

    pub(super) fn for_broker_value(self) -> Self {
        if self == Self::File { Self::BrokerValueInFile } else { self }
    }

    /// How many of the strings in a value are left to Flux.
    pub(super) fn count_unknown(self, json: &Value) -> usize {
        match json {
            _ if self == Self::Admission => 0,
            Value::String(text) => self.is_left_to_flux(text).into(),
            Value::Array(items) => items.iter().map(|item| self.count_unknown(item)).sum(),
            Value::Object(fields) => fields.values().map(|value| self.count_unknown(value)).sum(),
            _ => 0,
        }
    }
}

/// How many values of a resource in a file cannot be checked, because they are left to Flux.
#[cfg(feature = "manifest")]
pub(crate) fn count_left_to_flux(json: &Value, reading: Reading) -> usize {
    let of_field = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("status" | "managedFields" | "kubectl.kubernetes.io/last-applied-configuration", _) => 0,
        // In the config text a `${NAME}` is HOCON's own, unless Flux is known to come first.
        ("data" | "bootstrapConfig", Value::String(text)) if reading == Reading::FluxFile => {
            names_in(text).count()
        }
        ("data" | "bootstrapConfig", Value::String(_)) => 0,
        ("roots", _) => reading.for_broker_value().count_unknown(value),
        ("value", _) if is_for_broker(json) => reading.for_broker_value().count_unknown(value),
        _ => count_left_to_flux(value, reading),
    };
    match json {
        Value::Object(fields) => fields.iter().map(of_field).sum(),
        Value::Array(items) => items.iter().map(|item| count_left_to_flux(item, reading)).sum(),
        _ => reading.count_unknown(json),
    }
}

/// Whether an entry of `env` sets one of the broker's variables.
pub(super) fn is_for_broker(entry: &Value) -> bool {
    entry["name"].as_str().is_some_and(|name| name.starts_with("EMQX_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_brokers_own_placeholders_are_text() {
        let is_unknown = |text| Reading::BrokerValueInFile.is_left_to_flux(text);
        let own =
            ["${username}/${clientid}", "${payload.a[1]}", "${.}", "${$}", "${client_attrs.x}", "${open"];
        assert_eq!(own.map(is_unknown), [false; 6]);
        let others = ["${USERNAME}", "${region}", "${topic}/${site}", "${topic:=a}", "${topics}", "${}"];
        assert_eq!(others.map(is_unknown), [true; 6]);
        assert!(Reading::FluxFile.for_broker_value().is_left_to_flux("${username}"));
    }
}
