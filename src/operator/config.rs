//! How the config in a resource reaches the broker.

use super::{Operator, releases};
use crate::broker::Broker;
use crate::hocon::{self, Document, Node, Options, Origin, Route, Value};
use crate::report::Field;
use crate::resource::{ApiVersion, Emqx, Reading, has_flux_variable};

pub(crate) struct Config<'a> {
    pub field: Field,
    /// The HOCON text, empty if there is none. `None` for v3beta1, whose config is JSON, and for an ill-typed field.
    pub text: Option<&'a str>,
    /// What the broker reads. If the image may hold several releases, an error means that none of them can.
    /// `None` for an ill-typed field.
    pub parsed: Option<Result<Document, hocon::Error>>,
}

impl<'a> Config<'a> {
    pub(super) fn new(emqx: &Emqx<'a>, operator: Operator, broker: &Broker) -> Self {
        let part = emqx.config();
        if emqx.api == ApiVersion::V3beta1 {
            let mut root =
                if part.is_set() { Node::from_json(part.json) } else { Node::empty_object(Origin::Json) };
            if part.is_unknown() {
                forget_flux_variables(&mut root);
            }
            let parsed = root
                .as_object()
                .is_some()
                .then(|| Ok(Document { root, includes: Vec::new(), root_brace: None }));
            return Self { field: part.field, text: None, parsed };
        }
        let text = if part.is_set() { part.json.as_str() } else { Some("") };
        let route = if operator.is(releases::REPRINTS_CONFIG) { Route::Api } else { Route::File };
        let flux_variables = part.reading == Reading::FluxFile;
        let parsed = text.and_then(|text| {
            let mut attempts = broker
                .dialects()
                .map(|dialect| hocon::parse(text, Options { dialect, route, flux_variables }));
            let newest = attempts.next()?;
            Some(newest.or_else(|error| attempts.find_map(Result::ok).ok_or(error)))
        });
        Self { field: part.field, text, parsed }
    }

    pub(crate) fn document(&self) -> Option<&Document> {
        self.parsed.as_ref()?.as_ref().ok()
    }

    /// The tree as the manifest has it, before any default or variable.
    pub(crate) fn root(&self) -> Option<&Node> {
        self.document().map(|document| &document.root)
    }

    pub(crate) fn has_includes(&self) -> bool {
        self.document().is_some_and(|document| !document.includes.is_empty())
    }
}

fn forget_flux_variables(node: &mut Node) {
    match &mut node.value {
        Value::String(text) if has_flux_variable(text) => node.value = Value::Unknown,
        Value::Array(elements) => elements.iter_mut().for_each(forget_flux_variables),
        Value::Object(object) => object.iter_mut().for_each(|(_, node)| forget_flux_variables(node)),
        _ => {}
    }
}
