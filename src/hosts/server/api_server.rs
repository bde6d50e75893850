//! Getting the objects that a resource names from the Kubernetes API: single gets, all within one deadline.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::header::ACCEPT;
use hyper::{Request, StatusCode};
use kube_client::client::Body;
use kube_client::core::Status;
use kube_client::{Client, Config};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use super::fetched::{Fetched, Reply, Text};
use super::metrics::Metrics;
use super::{limits, log, tls};
use crate::admission::Lookup;
use crate::kubernetes::Kind;
use crate::report::Shown;

pub(super) struct ApiServer {
    client: Client,
    time: Duration,
    /// One for each get that may be under way.
    turns: Semaphore,
    /// One for each byte of the objects that may wait for their review.
    room: Arc<Semaphore>,
    metrics: Arc<Metrics>,
}

/// Why nothing is known of an object. None quotes the answer, which may be a Secret.
enum Failure {
    Unreachable,
    Refused(StatusCode),
    NoRoom,
    TooSlow,
}

impl ApiServer {
    /// Takes the account of a kubeconfig, or else that of the pod. It makes no call yet.
    pub(super) async fn new(time: Duration, metrics: Arc<Metrics>) -> Option<Arc<Self>> {
        // Without a default, the client panics in a build that has a second provider.
        let _ = tls::provider().install_default();
        let mut config = Config::infer().await.ok()?;
        // The deadline leaves no time to back off, and a busy API server is better left alone.
        config.default_retry = false;
        Some(Arc::new(Self {
            client: Client::try_from(config).ok()?,
            time,
            turns: Semaphore::new(limits::LOOKUPS_AT_ONCE),
            room: Arc::new(Semaphore::new(limits::LOOKED_UP_BYTES)),
            metrics,
        }))
    }

    /// Dropping this future ends the gets.
    pub(super) async fn fetch(self: &Arc<Self>, lookups: Vec<Lookup>) -> Fetched {
        let deadline = Instant::now() + self.time;
        let mut gets = JoinSet::new();
        for lookup in lookups {
            let api = Arc::clone(self);
            gets.spawn(async move {
                let outcome = timeout_at(deadline, api.get(&lookup)).await.unwrap_or(Err(Failure::TooSlow));
                api.record(&lookup, &outcome);
                Some((lookup, outcome.ok()?))
            });
        }
        let mut fetched = Fetched::default();
        while let Some(joined) = gets.join_next().await {
            fetched.replies.extend(joined.ok().flatten());
        }
        fetched
    }

    async fn get(&self, lookup: &Lookup) -> Result<Reply, Failure> {
        let _turn = self.turns.acquire().await;
        let request = Request::get(path(lookup)).header(ACCEPT, "application/json").body(Body::empty());
        let request = request.map_err(|_| Failure::Unreachable)?;
        let response = self.client.send(request).await.map_err(|_| Failure::Unreachable)?;
        match response.status() {
            StatusCode::OK => self.read(response.into_body()).await.map(Reply::Found),
            StatusCode::NOT_FOUND if is_about(lookup, &self.read(response.into_body()).await?) => {
                Ok(Reply::Absent)
            }
            status => Err(Failure::Refused(status)),
        }
    }

    async fn read(&self, mut body: Body) -> Result<Text, Failure> {
        let take = |size: usize| {
            let taken =
                u32::try_from(size).ok().map(|size| Arc::clone(&self.room).try_acquire_many_owned(size));
            taken.and_then(Result::ok).ok_or(Failure::NoRoom)
        };
        let mut text = Text { bytes: Vec::new(), room: take(0)? };
        while let Some(frame) = body.frame().await {
            if let Some(data) = frame.map_err(|_| Failure::Unreachable)?.data_ref() {
                text.room.merge(take(data.len())?);
                text.bytes.extend_from_slice(data);
            }
        }
        text.bytes.shrink_to_fit();
        Ok(text)
    }

    fn record(&self, lookup: &Lookup, outcome: &Result<Reply, Failure>) {
        let label = match outcome {
            Ok(Reply::Found(_)) => "found",
            Ok(Reply::Absent) => "absent",
            Err(failure) => {
                let fields = json!({
                    "kind": lookup.kind.0,
                    "namespace": Shown::name(&lookup.namespace),
                    "name": Shown::name(&lookup.name),
                    "error": failure.to_string(),
                });
                log::warn("look-up failed", fields);
                "failed"
            }
        };
        self.metrics.count_lookup(lookup.kind.0, label);
    }
}

/// The names are DNS names, which need no escaping.
fn path(Lookup { api_version, kind, namespace, name, .. }: &Lookup) -> String {
    let (root, plural) = match *kind {
        Kind::CONFIG_MAP => ("api", "configmaps"),
        Kind::SECRET => ("api", "secrets"),
        _ => ("apis", "emqxes"),
    };
    format!("/{root}/{api_version}/namespaces/{namespace}/{plural}/{name}")
}

/// A kind that is not served gives a 404 too, but one that names no object.
fn is_about(lookup: &Lookup, not_found: &Text) -> bool {
    let status = serde_json::from_slice::<Status>(&not_found.bytes).ok();
    status.and_then(|status| status.details).is_some_and(|details| details.name == lookup.name)
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable => out.write_str("the connection to the API server failed"),
            Self::Refused(status) => write!(out, "the API server answered {status}"),
            Self::NoRoom => out.write_str("the server holds too many large objects"),
            Self::TooSlow => out.write_str("the API server did not answer in time (--lookup-timeout)"),
        }
    }
}
