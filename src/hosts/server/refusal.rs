//! Why a request gets no review.

use std::fmt;
use std::time::Duration;

use hyper::StatusCode;

use super::limits;

/// No text of one quotes the request.
pub(super) enum Refusal {
    NoClientCertificate,
    NotPost,
    Malformed(&'static str),
    NotJson(serde_json::Error),
    BodyTooLarge { limit: usize },
    JsonTooLarge { limit: usize, unit: &'static str },
    TooManyKeys,
    TooSlow { limit: Duration },
    BuffersFull,
    QueueFull,
    Panicked,
}

impl Refusal {
    pub(super) fn status(&self) -> StatusCode {
        match self {
            Self::NoClientCertificate => StatusCode::FORBIDDEN,
            Self::NotPost => StatusCode::METHOD_NOT_ALLOWED,
            Self::Malformed(_) | Self::NotJson(_) => StatusCode::BAD_REQUEST,
            Self::BodyTooLarge { .. } | Self::JsonTooLarge { .. } | Self::TooManyKeys => {
                StatusCode::PAYLOAD_TOO_LARGE
            }
            Self::TooSlow { .. } => StatusCode::REQUEST_TIMEOUT,
            Self::BuffersFull | Self::QueueFull => StatusCode::SERVICE_UNAVAILABLE,
            Self::Panicked => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoClientCertificate => out.write_str("this server asks for a client certificate"),
            Self::NotPost => out.write_str("send a POST"),
            Self::Malformed(fault) => out.write_str(fault),
            Self::NotJson(fault) => write!(out, "the body is not JSON: {fault}"),
            Self::BodyTooLarge { limit } => write!(out, "the body is over {limit} bytes (--max-body)"),
            Self::JsonTooLarge { limit, unit } => {
                write!(out, "the request is too large to judge: it takes over {limit} {unit}")
            }
            Self::TooManyKeys => write!(out, "`request.keys` has over {} keys", limits::PROVIDER_KEYS),
            Self::TooSlow { limit } => {
                write!(out, "the request took more than {} s (--timeout)", limit.as_secs())
            }
            Self::BuffersFull => {
                out.write_str("the server is busy: it holds too many large requests; try again")
            }
            Self::QueueFull => out.write_str("the server is busy: too many reviews are waiting; try again"),
            Self::Panicked => out.write_str("the review failed; this is a bug in emqx-policy"),
        }
    }
}
