//! The address that a listener binds.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use crate::hocon::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bind {
    /// Without an address, the listener takes every IPv4 interface.
    At { address: Option<IpAddr>, port: u16 },
    /// A gateway's listener has no default.
    Missing,
    /// Set to something that the manifest does not show, or that is no address.
    Unknown,
}

impl Bind {
    pub(super) fn read(value: &Value) -> Self {
        let bind = match value {
            Value::Integer(port) => u16::try_from(*port).ok().map(|port| Self::At { address: None, port }),
            Value::String(text) => Self::parse(text),
            _ => None,
        };
        bind.unwrap_or(Self::Unknown)
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.replace(' ', "");
        let (host, port) = text.rsplit_once(':').unwrap_or(("", &text));
        let host = host.trim_start_matches('[').trim_end_matches(']');
        let address = if host.is_empty() { None } else { Some(host.parse().ok()?) };
        Some(Self::At { address, port: port.parse().ok()? })
    }
}

impl fmt::Display for Bind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::At { address: Some(address), port } => SocketAddr::new(address, port).fmt(out),
            Self::At { address: None, port } => port.fmt(out),
            Self::Missing => out.write_str("none"),
            Self::Unknown => out.write_str("unknown"),
        }
    }
}
