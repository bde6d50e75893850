//! How the operator reads a port out of a `bind`.

use crate::hocon::{Node, Value};

/// The port, which is 0 if the bind is absent or Go's `SplitHostPort` refuses it. `None` if the value is unknown.
pub(super) fn port_of(bind: Option<&Node>) -> Option<i32> {
    Some(match bind.map(|node| &node.value) {
        Some(Value::Unknown) => return None,
        Some(Value::Integer(port)) => i32::try_from(*port).unwrap_or(0),
        Some(Value::String(text)) => match text.rsplit_once(':') {
            Some((host, _)) if host.contains(':') && !(host.starts_with('[') && host.ends_with(']')) => 0,
            Some((_, port)) => port.parse().unwrap_or(0),
            None => text.parse().unwrap_or(0),
        },
        _ => 0,
    })
}

/// Whether it names port 0, rather than a port that cannot be read.
pub(super) fn is_zero(bind: &Node) -> bool {
    bind.value == Value::Integer(0) || bind.as_str().is_some_and(|text| text == "0" || text.ends_with(":0"))
}
