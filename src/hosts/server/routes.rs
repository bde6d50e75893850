//! From an HTTP request to its answer: paths, limits, and the record of each review.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{ALLOW, CONNECTION, CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, StatusCode};
use serde_json::{Value, json};

use super::metrics::{self, Metrics};
use super::webhook::Webhook;
use super::{log, provider};
use crate::Verdict;
use crate::report::Shown;

type Response = hyper::Response<Full<Bytes>>;

/// A request that gets no review. The text never quotes the request.
type Refusal = (StatusCode, String);

pub(super) struct Limits {
    pub body_bytes: usize,
    pub time: Duration,
    pub needs_client_certificate: bool,
}

pub(super) struct Routes {
    pub limits: Limits,
    pub metrics: Metrics,
    webhook: Webhook,
    is_draining: AtomicBool,
}

#[derive(Clone, Copy)]
enum Endpoint {
    Validate,
    Mutate,
    Provider,
}

impl Endpoint {
    fn name(self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::Mutate => "mutate",
            Self::Provider => "provider",
        }
    }
}

impl Routes {
    pub(super) fn new(webhook: Webhook, limits: Limits) -> Self {
        Self { limits, metrics: Metrics::new(), webhook, is_draining: AtomicBool::new(false) }
    }

    /// From now on the server is not ready, and each answer tells its client to connect anew.
    pub(super) fn start_draining(&self) {
        self.is_draining.store(true, Ordering::Relaxed);
    }

    pub(super) async fn answer(
        self: &Arc<Self>,
        request: Request<Incoming>,
        has_certificate: bool,
    ) -> Response {
        let is_draining = || self.is_draining.load(Ordering::Relaxed);
        let mut response = match request.uri().path() {
            "/validate" => self.serve(Endpoint::Validate, request, has_certificate).await,
            "/mutate" => self.serve(Endpoint::Mutate, request, has_certificate).await,
            "/provider" => self.serve(Endpoint::Provider, request, has_certificate).await,
            "/readyz" if is_draining() => plain(StatusCode::SERVICE_UNAVAILABLE, "stopping"),
            "/healthz" | "/readyz" => plain(StatusCode::OK, "ok"),
            "/metrics" => typed(metrics::CONTENT_TYPE, self.metrics.text()),
            _ => plain(
                StatusCode::NOT_FOUND,
                "the paths are /validate, /mutate, /provider, /healthz, /readyz and /metrics",
            ),
        };
        if is_draining() {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }

    async fn serve(
        self: &Arc<Self>,
        endpoint: Endpoint,
        request: Request<Incoming>,
        has_certificate: bool,
    ) -> Response {
        let start = Instant::now();
        let outcome = if self.limits.needs_client_certificate && !has_certificate {
            Err((StatusCode::FORBIDDEN, "this server asks for a client certificate".into()))
        } else if request.method() != Method::POST {
            Err((StatusCode::METHOD_NOT_ALLOWED, "send a POST".into()))
        } else {
            let late = || format!("the request took more than {} s (--timeout)", self.limits.time.as_secs());
            let in_time =
                tokio::time::timeout(self.limits.time, self.read_and_judge(endpoint, request.into_body()))
                    .await;
            in_time.unwrap_or_else(|_| Err((StatusCode::REQUEST_TIMEOUT, late())))
        };
        let response = match outcome {
            Ok(json) => typed("application/json", json),
            Err((status, reason)) => {
                log::warn(
                    "request refused",
                    json!({"endpoint": endpoint.name(), "status": status.as_u16(), "error": reason}),
                );
                let mut response = plain(status, &reason);
                response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
                response
            }
        };
        self.metrics.count_request(endpoint.name(), response.status().as_u16(), start.elapsed());
        response
    }

    async fn read_and_judge(self: &Arc<Self>, endpoint: Endpoint, body: Incoming) -> Result<String, Refusal> {
        let limit = self.limits.body_bytes;
        let too_large =
            || (StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over {limit} bytes (--max-body)"));
        if body.size_hint().lower() > limit as u64 {
            return Err(too_large());
        }
        let body = match Limited::new(body, limit).collect().await {
            Ok(body) => body.to_bytes(),
            Err(fault) if fault.is::<LengthLimitError>() => return Err(too_large()),
            Err(_) => return Err((StatusCode::BAD_REQUEST, "the body broke off".into())),
        };
        let routes = Arc::clone(self);
        match tokio::task::spawn_blocking(move || routes.judge(endpoint, &body)).await {
            Ok(answer) => answer.map_err(|fault| (StatusCode::BAD_REQUEST, fault)),
            Err(_) => Err((
                StatusCode::INTERNAL_SERVER_ERROR,
                "the review failed; this is a bug in emqx-policy".into(),
            )),
        }
    }

    fn judge(&self, endpoint: Endpoint, body: &[u8]) -> Result<String, String> {
        let body: Value =
            serde_json::from_slice(body).map_err(|fault| format!("the body is not JSON: {fault}"))?;
        let record = |request: &Value, verdict: &Verdict| self.record(endpoint, request, verdict);
        let answer = match endpoint {
            Endpoint::Validate => self.webhook.validate(&body, record),
            Endpoint::Mutate => self.webhook.mutate(&body, record),
            Endpoint::Provider => provider::answer(&body, record),
        };
        Ok(answer?.to_string())
    }

    fn record(&self, endpoint: Endpoint, request: &Value, verdict: &Verdict) {
        self.metrics.count_review(endpoint.name(), verdict);
        let name = |value: &Value| value.as_str().map(Shown::name);
        let (object, metadata) = (&request["object"], &request["object"]["metadata"]);
        let fixed = verdict.fixes.iter().map(|fix| fix.rule);
        let rules: BTreeSet<&str> =
            verdict.findings.iter().map(|finding| finding.rule).chain(fixed).collect();
        let fields = json!({
            "endpoint": endpoint.name(),
            "operation": name(&request["operation"]),
            "kind": name(&object["kind"]),
            "namespace": name(&metadata["namespace"]),
            "name": name(&metadata["name"]),
            "outcome": metrics::outcome(verdict),
            "rules": rules,
        });
        log::info("reviewed", fields);
    }
}

fn typed(content_type: &'static str, body: String) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

fn plain(status: StatusCode, line: &str) -> Response {
    let mut response = typed("text/plain; charset=utf-8", format!("{line}\n"));
    *response.status_mut() = status;
    response
}
