//! Converters that read one value.

use super::{Conversion, accepted_if, replaced};
use crate::broker::check::{Converted, Refusal, demand, scalar, units};
use crate::broker::schema::TypeId;
use crate::broker::{Builds, releases};
use crate::hocon::{Node, Value};

/// Stands in for a converter that is not modelled.
pub(in crate::broker) fn unchecked(_: &Node, _: TypeId, _: Builds) -> Conversion {
    Ok(Converted::Accepted)
}

pub(in crate::broker) fn one_or_many(node: &Node, _: TypeId, _: Builds) -> Conversion {
    match node.value {
        Value::Array(_) => Ok(Converted::Same),
        _ if node.get("1").is_some() => Err(Refusal::invalid(
            "an array, `[{ ... }]`: here an object is one element, so numbered keys work only on an array that is \
             already set",
        )),
        _ => replaced(node, Value::Array(vec![node.clone()])),
    }
}

pub(in crate::broker) fn comma_separated(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let Some(text) = node.as_str() else { return Ok(Converted::Same) };
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    replaced(
        node,
        Value::Array(words.map(|word| Node::new(Value::String(word.into()), node.origin)).collect()),
    )
}

/// For secrets, the refusal comes when the node fills in its defaults, after the start script has passed the config.
pub(in crate::broker) fn no_number(node: &Node, _: TypeId, _: Builds) -> Conversion {
    demand(
        !scalar::is_integer(&node.value),
        "it in double quotes, since a number is not taken for text here",
    )?;
    Ok(Converted::Same)
}

pub(in crate::broker) fn clamped(node: &Node, _: TypeId, _: Builds) -> Conversion {
    accepted_if(scalar::is_integer(&node.value))
}

pub(in crate::broker) fn packet_size(node: &Node, _: TypeId, _: Builds) -> Conversion {
    accepted_if(node.as_str() == Some("256MB"))
}

/// The sizes of durable storage, such as `256 MiB` or `1.5TB`, have a notation of their own.
pub(in crate::broker) fn quota(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let Some(text) = node.as_str().filter(|text| text.ends_with('B')) else { return Ok(Converted::Same) };
    let unit = text.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.').trim_start();
    let has_prefix =
        matches!(unit.as_bytes(), [prefix, b'B'] | [prefix, b'i', b'B'] if b"kKMGTPEZYRQ".contains(prefix));
    demand(has_prefix && unit.len() < text.len(), "infinity, or a size such as \"256 MiB\"")?;
    Ok(Converted::Accepted)
}

pub(in crate::broker) fn object_or_list(node: &Node, _: TypeId, _: Builds) -> Conversion {
    demand(
        matches!(node.value, Value::Object(_) | Value::Array(_)) || node.as_str() == Some(""),
        "an object",
    )?;
    Ok(Converted::Accepted)
}

pub(in crate::broker) fn claims(node: &Node, of: TypeId, builds: Builds) -> Conversion {
    demand(node.elements().is_empty(), "an object, such as `{aud = mqtt}`")
        .map_err(|it| it.only(releases::WITHOUT_CLAIM_LISTS))?;
    object_or_list(node, of, builds)
}

pub(in crate::broker) fn headers(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let is_empty = node.as_str() == Some("") || node.value == Value::Array(Vec::new());
    demand(is_empty || node.as_object().is_some(), "an object")?;
    accepted_if(is_empty)
}

pub(in crate::broker) fn servers(node: &Node, _: TypeId, _: Builds) -> Conversion {
    /// Unquoted, `host:1883` in braces is a key and a number.
    fn holds_ports(node: &Node) -> bool {
        scalar::is_integer(&node.value)
            || node.as_object().is_some() && node.fields().all(|(_, it)| holds_ports(it))
    }
    demand(!scalar::is_integer(&node.value), "a host and a port in double quotes, such as \"db:5432\"")?;
    let hosts: Option<Vec<&str>> = node.elements().iter().map(Node::as_str).collect();
    match (&node.value, hosts) {
        (Value::Array(_), Some(hosts)) => replaced(node, Value::String(hosts.join(","))),
        (Value::Array(_), None) => {
            accepted_if(node.elements().iter().any(|host| host.value == Value::Unknown))
        }
        _ => accepted_if(holds_ports(node)),
    }
}

pub(in crate::broker) fn server_or_url(node: &Node, of: TypeId, builds: Builds) -> Conversion {
    let Some(text) = node.as_str() else { return servers(node, of, builds) };
    let server = text.trim_start_matches("http://").trim_start_matches("https://").trim_end_matches('/');
    replaced(node, Value::String(server.into()))
}

pub(in crate::broker) fn rotation(node: &Node, _: TypeId, _: Builds) -> Conversion {
    demand(node.as_str().is_none(), "a number without quotes")?;
    match (node.as_object(), node.get("count")) {
        (Some(_), Some(count)) => Ok(Converted::To(count.clone())),
        (object, _) => accepted_if(object.is_some()),
    }
}

pub(in crate::broker) fn function_name(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let parts = node.as_str().unwrap_or_default().split([':', ' ']).filter(|part| !part.is_empty());
    demand(parts.count() == 2, "\"module:function\"")?;
    Ok(Converted::Accepted)
}

pub(in crate::broker) fn latency_buckets(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let is_positive =
        |bucket: &str| units::milliseconds(&Value::String(bucket.trim().into())).is_some_and(|it| it > 0);
    let buckets = node.as_str().unwrap_or_default().trim_end_matches(',');
    demand(buckets.split_terminator(',').all(is_positive), "durations between commas, such as \"10ms, 1s\"")?;
    Ok(Converted::Same)
}

/// Only the characters of a Variform expression are checked, not its grammar or functions.
pub(in crate::broker) fn expression(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let mut quote = None;
    let is_legal = |character: char| match quote {
        Some(opening) => {
            quote = quote.filter(|_| character != opening);
            true
        }
        None if matches!(character, '"' | '\'') => quote.replace(character).is_none(),
        None => !"${}/=".contains(character),
    };
    let is_expression = node.as_str().is_some_and(|text| text.chars().all(is_legal));
    demand(
        is_expression,
        "a Variform expression in double quotes, such as \"nth(1, tokens(clientid, '-'))\"",
    )?;
    Ok(Converted::Accepted)
}

pub(in crate::broker) fn message_key(node: &Node, _: TypeId, _: Builds) -> Conversion {
    let parts: Vec<&str> = node.as_str().unwrap_or_default().split('.').collect();
    let is_key = matches!(parts[..], ["payload", ..] | ["qos" | "retain" | "topic"] | ["user_property", _]);
    demand(
        is_key && !parts.contains(&""),
        "payload, payload.<path>, qos, retain, topic or user_property.<name>",
    )?;
    Ok(Converted::Accepted)
}
