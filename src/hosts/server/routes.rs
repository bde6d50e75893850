//! From an HTTP request to its answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{ALLOW, CONNECTION, CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use hyper::{Method, Request, StatusCode};
use serde_json::json;
use tokio::time::timeout;

use super::buffers::{Buffer, Buffers};
use super::endpoint::Endpoint;
use super::limits::Limits;
use super::log;
use super::metrics::{self, Metrics, Overload};
use super::progress::{Progress, Stage};
use super::refusal::Refusal;
use super::reviews::Reviews;

type Response = hyper::Response<Full<Bytes>>;

pub(super) struct Routes {
    pub limits: Limits,
    pub metrics: Arc<Metrics>,
    needs_client_certificate: bool,
    buffers: Buffers,
    reviews: Arc<Reviews>,
    is_draining: AtomicBool,
}

/// The connection on which a request came.
#[derive(Clone, Copy)]
pub(super) struct Caller<'a> {
    pub has_certificate: bool,
    pub progress: &'a Progress,
}

impl Routes {
    pub(super) fn new(
        reviews: Arc<Reviews>,
        limits: Limits,
        metrics: Arc<Metrics>,
        needs_client_certificate: bool,
    ) -> Self {
        let (buffers, is_draining) = (Buffers::new(limits), AtomicBool::new(false));
        Self { limits, metrics, needs_client_certificate, buffers, reviews, is_draining }
    }

    /// From now on the server is not ready, and each answer tells its client to connect anew.
    pub(super) fn start_draining(&self) {
        self.is_draining.store(true, Ordering::Relaxed);
    }

    pub(super) async fn answer(&self, request: Request<Incoming>, caller: Caller<'_>) -> Response {
        let is_draining = || self.is_draining.load(Ordering::Relaxed);
        let mut response = match request.uri().path() {
            "/validate" => self.serve(Endpoint::Validate, request, caller).await,
            "/mutate" => self.serve(Endpoint::Mutate, request, caller).await,
            "/provider" => self.serve(Endpoint::Provider, request, caller).await,
            "/readyz" if is_draining() => plain(StatusCode::SERVICE_UNAVAILABLE, "stopping"),
            "/healthz" | "/readyz" => plain(StatusCode::OK, "ok"),
            "/metrics" => typed(metrics::CONTENT_TYPE, self.metrics.text().into()),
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

    async fn serve(&self, endpoint: Endpoint, request: Request<Incoming>, caller: Caller<'_>) -> Response {
        let (start, limit) = (Instant::now(), self.limits.time);
        let outcome = timeout(limit, self.review(endpoint, request, caller)).await;
        let response = match outcome.unwrap_or(Err(Refusal::TooSlow { limit })) {
            Ok(answer) => typed("application/json", Bytes::from_owner(answer)),
            Err(refusal) => self.refuse(endpoint, &refusal),
        };
        self.metrics.count_request(endpoint.name(), response.status().as_u16(), start.elapsed());
        response
    }

    /// Hyper drops this future when the caller hangs up, and that frees its bytes and its place in the queue.
    async fn review(
        &self,
        endpoint: Endpoint,
        request: Request<Incoming>,
        caller: Caller<'_>,
    ) -> Result<Buffer, Refusal> {
        if self.needs_client_certificate && !caller.has_certificate {
            return Err(Refusal::NoClientCertificate);
        }
        if request.method() != Method::POST {
            return Err(Refusal::NotPost);
        }
        let body = self.buffers.read(request.into_body()).await?;
        caller.progress.enter(Stage::Review);
        self.reviews.answer(endpoint, body).await
    }

    fn refuse(&self, endpoint: Endpoint, refusal: &Refusal) -> Response {
        let (status, reason) = (refusal.status(), refusal.to_string());
        log::warn(
            "request refused",
            json!({"endpoint": endpoint.name(), "status": status.as_u16(), "error": reason}),
        );
        let mut response = plain(status, &reason);
        let headers = response.headers_mut();
        headers.insert(ALLOW, HeaderValue::from_static("POST"));
        if let Some(overload) = Overload::behind(refusal) {
            self.metrics.count_overload(overload);
            headers.insert(RETRY_AFTER, HeaderValue::from_static("1"));
        }
        // Some of the body may be unread, and then the connection cannot serve another request.
        headers.insert(CONNECTION, HeaderValue::from_static("close"));
        response
    }
}

fn typed(content_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(body.into());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

fn plain(status: StatusCode, line: &str) -> Response {
    let mut response = typed("text/plain; charset=utf-8", format!("{line}\n").into());
    *response.status_mut() = status;
    response
}
