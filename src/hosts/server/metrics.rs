//! What `/metrics` shows. Every label's values come from a fixed set, never from a request.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::log;
use super::refusal::Refusal;
use crate::{Severity, Verdict};

pub(super) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Counters = Family<[(&'static str, &'static str); 2], Counter>;

/// What was full when a client was turned away.
#[derive(Clone, Copy)]
pub(super) enum Overload {
    Buffers,
    Queue,
    Connections,
}

impl Overload {
    pub(super) fn behind(refusal: &Refusal) -> Option<Self> {
        match refusal {
            Refusal::BuffersFull => Some(Self::Buffers),
            Refusal::QueueFull => Some(Self::Queue),
            _ => None,
        }
    }
}

pub(super) struct Metrics {
    registry: Registry,
    requests: Family<[(&'static str, String); 2], Counter>,
    durations: Histogram,
    reviews: Counters,
    findings: Counters,
    lookups: Counters,
    overloads: Family<[(&'static str, &'static str); 1], Counter>,
    pub certificate_failures: Counter,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("emqx_policy"),
            requests: Family::default(),
            durations: Histogram::new(exponential_buckets(0.000_25, 4.0, 8)),
            reviews: Family::default(),
            findings: Family::default(),
            lookups: Family::default(),
            overloads: Family::default(),
            certificate_failures: Counter::default(),
        };
        let Self {
            registry,
            requests,
            durations,
            reviews,
            findings,
            lookups,
            overloads,
            certificate_failures,
        } = &mut metrics;
        registry.register("requests", "Requests for a review, by HTTP status", requests.clone());
        registry.register("request_duration_seconds", "Time to read and answer one", durations.clone());
        registry.register("reviews", "Resources judged", reviews.clone());
        registry.register("findings", "Findings reported", findings.clone());
        registry.register("lookups", "Objects asked of the API server", lookups.clone());
        registry.register("overloads", "Requests refused and connections closed for load", overloads.clone());
        registry.register(
            "dropped_log_lines",
            "Lines that the log had no room for",
            log::DROPPED_LINES.clone(),
        );
        registry.register(
            "certificate_reload_failures",
            "Changes to the certificate files that could not be used",
            certificate_failures.clone(),
        );
        metrics
    }

    pub(super) fn count_request(&self, endpoint: &'static str, status: u16, duration: Duration) {
        self.requests.get_or_create(&[("endpoint", endpoint.into()), ("code", status.to_string())]).inc();
        self.durations.observe(duration.as_secs_f64());
    }

    pub(super) fn count_review(&self, endpoint: &'static str, verdict: &Verdict) {
        self.reviews.get_or_create(&[("endpoint", endpoint), ("outcome", outcome(verdict))]).inc();
        for finding in &verdict.findings {
            let severity = match finding.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
            };
            self.findings.get_or_create(&[("rule", finding.rule), ("severity", severity)]).inc();
        }
    }

    pub(super) fn count_lookup(&self, kind: &'static str, outcome: &'static str) {
        self.lookups.get_or_create(&[("kind", kind), ("outcome", outcome)]).inc();
    }

    pub(super) fn count_overload(&self, overload: Overload) {
        let limit = match overload {
            Overload::Buffers => "buffers",
            Overload::Queue => "queue",
            Overload::Connections => "connections",
        };
        self.overloads.get_or_create(&[("limit", limit)]).inc();
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

pub(super) fn outcome(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict { allowed: false, .. } => "denied",
        Verdict { mutated_object: Some(_), .. } => "defaulted",
        _ => "allowed",
    }
}
