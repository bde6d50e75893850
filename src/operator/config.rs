//! How the config in a resource reaches the broker.

use std::hash::Hash;

use super::parser::{self, Cause, Failure, Fault, Harm, Library, Outcome, Prediction, Usage};
use super::{Operator, releases};
use crate::broker::Broker;
use crate::hocon::{
    self, Budget, Dialect, Document, ErrorKind, Node, Options, Origin, Outline, Route, Value,
};
use crate::report::{About, Field, Fingerprint, Shown, Span};
use crate::resource::{ApiVersion, Emqx, Reading, ServiceKind};

pub(crate) struct Config<'a> {
    pub field: Field,
    /// The HOCON text, empty if there is none. `None` for v3beta1, whose config is JSON, and for an ill-typed field.
    pub text: Option<&'a str>,
    /// How the broker reads the text.
    pub options: Options,
    /// What the broker reads: from the operator's print, where pods boot from one in which nothing goes wrong. If the
    /// image may hold several releases, an error means that none of them can. `None` for an ill-typed field.
    pub parsed: Option<Result<Document, hocon::Error>>,
    /// An error in the text in spite of which `parsed` has a document.
    survived: Option<(hocon::Error, Excuse)>,
    by_operator: Outcome,
    /// The operator's parser rejecting the text makes the operator panic.
    rejection_crashes: bool,
    /// What the text leaves for the variables.
    pub budget: Budget,
}

/// What keeps a text from being used. Both parsers may trip over one mistake, and this is the one to tell of.
pub(crate) enum Obstacle<'c> {
    Limit(&'c hocon::Error),
    /// The operator panics or hangs.
    Crash(Failure),
    Syntax(&'c hocon::Error, Option<Excuse>),
    /// The operator gives up on the resource.
    Rejection(Failure),
}

/// Why a text that the broker cannot read may work after all.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Excuse {
    Include,
    OlderBroker,
    Reprinted,
}

impl<'a> Config<'a> {
    pub(super) fn new(emqx: &Emqx<'a>, operator: Operator, broker: &Broker) -> Self {
        let part = emqx.config();
        let mut config = Self {
            field: part.field.clone(),
            text: None,
            options: Options {
                dialect: Dialect::of(broker.candidates().last),
                route: Route::File,
                flux_variables: part.reading == Reading::FluxFile,
            },
            parsed: None,
            survived: None,
            by_operator: Outcome::default(),
            rejection_crashes: false,
            budget: Budget::WHOLE,
        };
        if emqx.api == ApiVersion::V3beta1 {
            let mut root =
                if part.is_set() { Node::from_json(part.json) } else { Node::empty_object(Origin::Json) };
            if part.reading != Reading::Admission {
                forget_flux_variables(&mut root, part.reading);
            }
            config.parsed = root.as_object().is_some().then(|| Ok(Document::of(root)));
        } else if let Some(text) = if part.is_set() { part.json.as_str() } else { Some("") } {
            let has_service = emqx.service_template(ServiceKind::Listeners).is_enabled();
            config.rejection_crashes = operator.is(releases::PANICS_ON_REJECTED_CONFIG);
            config.read(text, broker, Usage::of(operator, broker, text, has_service));
        }
        config
    }

    fn read(&mut self, text: &'a str, broker: &Broker, usage: Option<Usage>) {
        let is_printed = usage.is_some_and(|usage| usage.prints_file());
        // A print has no trailing commas.
        self.options.route = if is_printed { Route::Api } else { Route::File };
        let mut parsed = hocon::parse_within(text, self.options, &mut self.budget)
            .or_else(|error| self.read_as_older_broker(text, broker, error));
        if let Some(usage) = usage.filter(|_| !parsed.as_ref().is_err_and(hocon::Error::is_limit)) {
            self.by_operator = Outcome::of(text, parsed.as_ref().ok(), &usage, self.options);
        }
        if let Some(mut received) = self.by_operator.received.take() {
            let error = parsed.map(|meant| parser::restore_agreed(&mut received, meant.root)).err();
            self.survived = error.map(|error| (error, Excuse::Reprinted));
            parsed = Ok(Document::of(received));
        } else if let Err(error) = &parsed
            && is_printed
            && self.by_operator.is_unsure
        {
            self.survived = Some((error.clone(), Excuse::Reprinted));
        }
        (self.text, self.parsed) = (Some(text), Some(parsed));
    }

    fn read_as_older_broker(
        &mut self,
        text: &str,
        broker: &Broker,
        error: hocon::Error,
    ) -> Result<Document, hocon::Error> {
        for dialect in broker.dialects().skip(1).filter(|_| !error.is_limit()) {
            self.budget = Budget::WHOLE;
            if let Ok(document) =
                hocon::parse_within(text, Options { dialect, ..self.options }, &mut self.budget)
            {
                self.options.dialect = dialect;
                self.survived = Some((error, Excuse::OlderBroker));
                return Ok(document);
            }
        }
        Err(error)
    }

    pub(crate) fn obstacle(&self) -> Option<Obstacle<'_>> {
        let error = self.parsed.as_ref()?.as_ref().err();
        let failure = self.by_operator.failure;
        let crashes = |failure: &Failure| {
            self.rejection_crashes
                || failure.cause.harm() != Harm::Rejects
                || failure.cause == Cause::RootBracket
        };
        if let Some(error) = error.filter(|error| error.is_limit()) {
            return Some(Obstacle::Limit(error));
        }
        if let Some(failure) = failure.filter(crashes) {
            return Some(Obstacle::Crash(failure));
        }
        let excused = self.survived.as_ref().map(|(error, excuse)| (error, *excuse)).or_else(|| {
            error.filter(|error| self.include_may_mend(error)).map(|error| (error, Excuse::Include))
        });
        match (error, excused, failure) {
            (Some(error), None, _) => Some(Obstacle::Syntax(error, None)),
            (_, _, Some(failure)) => Some(Obstacle::Rejection(failure)),
            _ => excused.map(|(error, excuse)| Obstacle::Syntax(error, Some(excuse))),
        }
    }

    fn include_may_mend(&self, error: &hocon::Error) -> bool {
        matches!(error.kind, ErrorKind::Unresolved { .. } | ErrorKind::IndexOutOfRange { .. })
            && self.text.is_some_and(|text| hocon::has_include(text, self.options))
    }

    /// What the operator misreads or misprints in a text that is otherwise fit for use.
    pub(crate) fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.as_written().into_iter().flat_map(|_| &self.by_operator.faults)
    }

    /// `None` too if the operator panics on the config's shape: that is then its one fault, and no broker gets it.
    pub(crate) fn document(&self) -> Option<&Document> {
        let is_misshapen =
            self.by_operator.failure.is_some_and(|failure| failure.cause == Cause::NotAnObject);
        self.parsed.as_ref()?.as_ref().ok().filter(|_| !is_misshapen)
    }

    /// The tree as the manifest has it, before any default or variable.
    pub(crate) fn root(&self) -> Option<&Node> {
        self.document().map(|document| &document.root)
    }

    /// The same, whether or not a broker gets it.
    pub(crate) fn as_written(&self) -> Option<&Node> {
        self.parsed.as_ref()?.as_ref().ok().map(|document| &document.root)
    }

    /// Whether both parsers would read a line that is added at the end as a setting of its own.
    pub(crate) fn can_append(&self) -> bool {
        const PROBE: &str = "appended_line";
        let Some(text) = self.text.filter(|_| self.obstacle().is_none()) else { return false };
        let prediction = parser::predict(&format!("{text}\n{PROBE}.bind = 1\n"), Library::V1_2_15);
        matches!(prediction, Prediction::Prints(printed) if printed.contains(PROBE))
            && self.document().is_some_and(|document| document.root_brace.is_none())
    }

    /// A key that the schema does not vouch for; `None` if it may be the tail of a secret.
    pub(crate) fn stray_key(&self, key: &str, written_at: Option<Span>) -> Option<Shown> {
        Shown::stray_key(key, self.text.unwrap_or_default(), written_at)
    }

    /// A mistake of some kind in the statement at a span, as what a finding is about.
    pub(crate) fn syntax_error(&self, kind: impl Hash, span: Span) -> About {
        let outline = Outline::of(self.text.unwrap_or_default(), self.options.dialect);
        // Once a bracket is missing, neither the parser nor the outline knows where.
        let path = outline.filter(|outline| outline.is_balanced).map(|outline| outline.path_at(span.start()));
        About::Syntax(Fingerprint::of((kind, path)))
    }

    pub(crate) fn has_includes(&self) -> bool {
        self.document().is_some_and(|document| !document.includes.is_empty())
    }
}

fn forget_flux_variables(node: &mut Node, reading: Reading) {
    match &mut node.value {
        Value::String(text) if reading.is_left_to_flux(text) => node.value = Value::Unknown,
        Value::Array(elements) => elements.iter_mut().for_each(|node| forget_flux_variables(node, reading)),
        Value::Object(object) => object.iter_mut().for_each(|(_, node)| forget_flux_variables(node, reading)),
        _ => {}
    }
}
