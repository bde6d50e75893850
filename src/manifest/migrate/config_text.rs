//! The HOCON text of a resource: reading it as its broker does, and changing single settings in it.

use super::Outcome;
use super::plan::Refusal;
use crate::broker::Broker;
use crate::hocon::{Dialect, Error, Node, Options, Route, Segment, Transcript, Value};
use crate::kubernetes::Reading;
use crate::manifest::{Checker, lines};
use crate::report::secrecy::is_sensitive_name;
use crate::report::{Span, say};
use crate::resource::Emqx;

pub(super) struct ConfigText {
    pub text: String,
    pub options: Options,
    pub read: Transcript,
}

impl ConfigText {
    /// An absent config is an empty one.
    pub(super) fn of(emqx: &Emqx, broker: &Broker) -> Result<Self, Refusal> {
        let part = emqx.config_part();
        let Some(text) = part.json.as_str().or((!part.is_set()).then_some("")) else {
            return Err(Refusal::new(
                &part.field,
                "its config is not a text",
                "write it as HOCON, after `|`",
            ));
        };
        let flux_variables = part.reading == Reading::FluxFile;
        let read =
            |dialect| Self::read(text.to_owned(), Options { dialect, route: Route::File, flux_variables });
        read(Dialect::of(broker.candidates().last)).or_else(|error| {
            broker.dialects().skip(1).find_map(|older| read(older).ok()).ok_or_else(|| {
                let may_be_for_flux = !flux_variables && is_near_variable(text, error.span);
                let help = if may_be_for_flux {
                    "if Flux fills in this `${...}`, give --flux"
                } else {
                    error.help()
                };
                let message = say!("its config does not parse: {}", error);
                Refusal { inside: Some(error.span), ..Refusal::new(&part.field, message, help) }
            })
        })
    }

    pub(super) fn read(text: String, options: Options) -> Result<Self, Error> {
        Ok(Self { read: Transcript::of(&text, options)?, text, options })
    }

    /// Replaces parts of the text that do not overlap. Returns whether it can still be read, and is changed only then.
    pub(super) fn splice(&mut self, mut splices: Vec<(Span, &str)>) -> bool {
        let mut text = self.text.clone();
        splices.sort_unstable();
        splices.dedup();
        splices.into_iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
        Self::read(text, self.options).map(|edited| *self = edited).is_ok()
    }
}

fn is_near_variable(text: &str, error: Span) -> bool {
    Span::new(lines::start(text, error.start()), lines::end(text, error.start())).of(text).contains("${")
}

/// Refuses a config that cannot be read, and keeps the secrets in the resource out of a diff.
pub(super) fn check(emqx: &Emqx, checker: &Checker, outcome: &mut Outcome) -> Result<(), Refusal> {
    let config = ConfigText::of(emqx, &Broker::of_image(emqx.image.value, &checker.settings))?;
    let mut hide = |secret: &str| outcome.known_lines.hide(secret);
    // A substitution or an alias can bring a secret from a line that does not look like one.
    config.read.root.walk(&mut |path, _, node: &Node| {
        if matches!(path.last(), Some(Segment::Key(key)) if is_sensitive_name(key)) {
            match &node.value {
                Value::String(text) => hide(text),
                Value::Integer(number) => hide(&number.to_string()),
                _ => {}
            }
            // An unquoted password falls apart into further settings and comments, which get lines of their own.
            let rest = node.value_span().and_then(|span| config.text.get(span.end()..)).unwrap_or_default();
            let tail = rest.split(|it: char| it.is_whitespace() || it == '"').next().unwrap_or_default();
            tail.split(|it: char| !it.is_alphanumeric()).for_each(&mut hide);
        }
        true
    });
    for key in emqx.api_keys().unwrap_or_default() {
        key.secret().as_written.into_iter().for_each(&mut hide);
    }
    Ok(())
}
