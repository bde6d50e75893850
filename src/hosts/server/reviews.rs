//! From a body to its answer. Light reviews have threads of their own, so that no heavy one holds them up.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use serde_json::{Value, json};

use super::api_server::ApiServer;
use super::buffers::Buffer;
use super::endpoint::Endpoint;
use super::fetched::Fetched;
use super::limits::{self, Limits};
use super::metrics::{self, Metrics};
use super::question::Question;
use super::queue::{IsAbandoned, Queue};
use super::reader::Reader;
use super::refusal::Refusal;
use super::webhook::Webhook;
use super::{log, provider};
use crate::admission::Lookup;
use crate::report::Shown;
use crate::{Settings, Verdict};

pub(super) struct Reviews {
    light: Arc<Queue>,
    heavy: Arc<Queue>,
    webhook: Webhook,
    /// `None` without `lookups`.
    api_server: Option<Arc<ApiServer>>,
    limits: Limits,
    metrics: Arc<Metrics>,
}

struct Job {
    endpoint: Endpoint,
    body: Buffer,
    /// `None` until the look-ups have been made.
    fetched: Option<Fetched>,
    is_heavy: bool,
}

/// What a thread makes of a job. One that it hands back is read again, so that it waits as bytes only.
enum Attempt {
    Answered(Buffer),
    TooHeavy(Job),
    /// No thread waits for the API server.
    Wants(Job, Arc<ApiServer>, Vec<Lookup>),
}

impl Reviews {
    pub(super) fn start(
        webhook: Webhook,
        api_server: Option<Arc<ApiServer>>,
        limits: Limits,
        metrics: Arc<Metrics>,
    ) -> io::Result<Arc<Self>> {
        let light = Queue::start("light reviews", limits::threads(), limits::WAITING_LIGHT_REVIEWS)?;
        // One at a time, since one can take most of the memory that the server has.
        let heavy = Queue::start("heavy reviews", 1, limits::WAITING_HEAVY_REVIEWS)?;
        Ok(Arc::new(Self { light, heavy, webhook, api_server, limits, metrics }))
    }

    pub(super) async fn answer(
        self: &Arc<Self>,
        endpoint: Endpoint,
        body: Buffer,
    ) -> Result<Buffer, Refusal> {
        let mut size = body.as_ref().len();
        let mut job = Job { endpoint, body, fetched: None, is_heavy: size > limits::LIGHT_BYTES };
        loop {
            let (queue, reviews) = (if job.is_heavy { &self.heavy } else { &self.light }, Arc::clone(self));
            job = match queue.run(size, move |is_abandoned| reviews.attempt(job, is_abandoned)).await? {
                Attempt::Answered(answer) => return Ok(answer),
                Attempt::TooHeavy(job) => Job { is_heavy: true, ..job },
                Attempt::Wants(job, api_server, lookups) => {
                    let fetched = api_server.fetch(lookups).await;
                    size += fetched.size();
                    // Even a small object may be heavy, since base64 hides the substitutions in it.
                    Job { is_heavy: job.is_heavy || fetched.size() > 0, fetched: Some(fetched), ..job }
                }
            };
        }
    }

    fn attempt(&self, job: Job, is_abandoned: IsAbandoned) -> Result<Attempt, Refusal> {
        let (reader, own) = (Reader::new(self.limits.json()), &self.webhook.validating);
        let question = Question::read(job.endpoint, job.body.as_ref(), &reader, own)?;
        if !job.is_heavy && reader.substitutions() > limits::LIGHT_SUBSTITUTIONS {
            return Ok(Attempt::TooHeavy(job));
        }
        if let (Some(api_server), None) = (&self.api_server, &job.fetched) {
            let wanted = question.wanted(own);
            if !wanted.is_empty() {
                return Ok(Attempt::Wants(job, Arc::clone(api_server), wanted));
            }
        }
        let answer = self.judge(job.endpoint, question, &job.fetched.unwrap_or_default(), is_abandoned);
        job.body.replaced_by(answer).map(Attempt::Answered)
    }

    fn judge(
        &self,
        endpoint: Endpoint,
        question: Question,
        fetched: &Fetched,
        is_abandoned: IsAbandoned,
    ) -> String {
        let record = |request: &Value, verdict: &Verdict| self.record(endpoint, request, verdict);
        let judge = |request: &Value, settings: &Settings| {
            let verdict = fetched.review(request, settings, self.limits.json());
            record(request, &verdict);
            verdict
        };
        let answer = match question {
            Question::Validate(request) => self.webhook.validate(&request, judge),
            Question::Mutate(request) => self.webhook.mutate(&request, record),
            Question::Provider(keys) => {
                provider::answer(keys.into_iter().take_while(|_| !is_abandoned()), judge)
            }
        };
        answer.to_string()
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
