//! From a body to its answer. Light reviews have threads of their own, so that no heavy one holds them up.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use serde_json::{Value, json};

use super::buffers::Buffer;
use super::endpoint::Endpoint;
use super::limits::{self, Limits};
use super::metrics::{self, Metrics};
use super::queue::{IsAbandoned, Queue};
use super::reader::Reader;
use super::refusal::Refusal;
use super::webhook::{self, Webhook};
use super::{log, provider};
use crate::Verdict;
use crate::report::Shown;

pub(super) struct Reviews {
    light: Arc<Queue>,
    heavy: Arc<Queue>,
    webhook: Webhook,
    limits: Limits,
    metrics: Arc<Metrics>,
}

/// A body that has been read.
enum Question {
    Validate(Value),
    Mutate(Value),
    Provider(Vec<provider::Key>),
}

/// What a thread for light reviews makes of a small body.
enum Attempt {
    Answered(Buffer),
    TooHeavy(Buffer),
}

impl Reviews {
    pub(super) fn start(webhook: Webhook, limits: Limits, metrics: Arc<Metrics>) -> io::Result<Arc<Self>> {
        let light = Queue::start("light reviews", limits::threads(), limits::WAITING_LIGHT_REVIEWS)?;
        // One at a time, since one can take most of the memory that the server has.
        let heavy = Queue::start("heavy reviews", 1, limits::WAITING_HEAVY_REVIEWS)?;
        Ok(Arc::new(Self { light, heavy, webhook, limits, metrics }))
    }

    pub(super) async fn answer(
        self: &Arc<Self>,
        endpoint: Endpoint,
        mut body: Buffer,
    ) -> Result<Buffer, Refusal> {
        let size = body.as_ref().len();
        if size <= limits::LIGHT_BYTES {
            let reviews = Arc::clone(self);
            match self
                .light
                .run(size, move |is_abandoned| reviews.attempt(endpoint, body, is_abandoned))
                .await?
            {
                Attempt::Answered(answer) => return Ok(answer),
                Attempt::TooHeavy(returned) => body = returned,
            }
        }
        let reviews = Arc::clone(self);
        let job = move |is_abandoned: IsAbandoned| {
            let question = Question::read(endpoint, &body, &Reader::new(reviews.limits.json()))?;
            body.replaced_by(reviews.judge(endpoint, question, is_abandoned))
        };
        self.heavy.run(size, job).await
    }

    fn attempt(
        &self,
        endpoint: Endpoint,
        body: Buffer,
        is_abandoned: IsAbandoned,
    ) -> Result<Attempt, Refusal> {
        let reader = Reader::new(self.limits.json());
        let question = Question::read(endpoint, &body, &reader)?;
        if reader.substitutions() > limits::LIGHT_SUBSTITUTIONS {
            return Ok(Attempt::TooHeavy(body));
        }
        body.replaced_by(self.judge(endpoint, question, is_abandoned)).map(Attempt::Answered)
    }

    fn judge(&self, endpoint: Endpoint, question: Question, is_abandoned: IsAbandoned) -> String {
        let record = |request: &Value, verdict: &Verdict| self.record(endpoint, request, verdict);
        let answer = match question {
            Question::Validate(request) => self.webhook.validate(&request, record),
            Question::Mutate(request) => self.webhook.mutate(&request, record),
            Question::Provider(keys) => {
                provider::answer(keys.into_iter().take_while(|_| !is_abandoned()), record)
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

impl Question {
    fn read(endpoint: Endpoint, body: &Buffer, reader: &Reader) -> Result<Self, Refusal> {
        let body = body.as_ref();
        match endpoint {
            Endpoint::Validate => webhook::request(body, reader).map(Self::Validate),
            Endpoint::Mutate => webhook::request(body, reader).map(Self::Mutate),
            Endpoint::Provider => provider::keys(body, reader).map(Self::Provider),
        }
    }
}
