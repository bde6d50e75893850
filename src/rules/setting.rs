//! How rules about a broker's start name a setting, and say what a fault in it comes to.

use crate::broker::{Fault, Tables, variable_path};
use crate::deployment::{BrokerNode, Place};
use crate::hocon::Origin;
use crate::report::{About, Certainty, Finding, Severity, Shown, say, secrecy};

/// Searching the schema for what was meant is slow, and nobody reads further than this.
pub(super) const MOST_SUGGESTIONS: usize = 32;

/// A setting, and where its author wrote it.
pub(super) struct Setting<'k> {
    pub place: Place,
    key: &'k str,
    /// `None` if the key may be the tail of an unquoted password, so that only its position is given.
    shown_key: Option<Shown>,
    about: About,
}

impl BrokerNode<'_> {
    /// `None` for what the operator or the broker sets, which is for other rules to judge.
    pub(super) fn setting<'k>(&self, key: &'k str, origin: Origin) -> Option<Setting<'k>> {
        Some(Setting {
            place: self.place(origin)?,
            key,
            shown_key: Some(Shown::name(key)),
            about: self.boot.config.setting(key),
        })
    }

    /// For a key that the schema does not vouch for.
    pub(super) fn stray_setting<'k>(&self, fault: &'k Fault) -> Option<Setting<'k>> {
        let shown_key = match fault.origin {
            Origin::Text { key, .. } => Shown::stray_key(&fault.key, self.text(), Some(key)),
            Origin::Variable(index) => {
                let value = self.variables.get(index)?.value.as_deref().unwrap_or_default();
                Shown::stray_key_in_value(&fault.key, fault.path.last()?, value)
            }
            _ => Some(Shown::name(&fault.key)),
        };
        Some(Setting { shown_key, ..self.setting(&fault.key, fault.origin)? })
    }

    fn severity(&self, fault: &Fault) -> Severity {
        match self.boot.tables.certainty_of(fault) {
            Certainty::Always if fault.kind.rests_on_absence() => self.unless_set_elsewhere(),
            Certainty::Always => Severity::Error,
            _ => Severity::Warning,
        }
    }

    /// How much a fault that stops the boot matters, and the clause that says so.
    pub(super) fn refusal(&self, fault: &Fault) -> (Severity, Shown) {
        let (severity, broker) = (self.severity(fault), self.broker_name());
        let clause = match (self.boot.tables.certainty_of(fault), severity) {
            (_, Severity::Error) => say!("{} will not start", broker),
            (Certainty::Always, _) => say!("{} will not start unless it is set elsewhere", broker),
            _ => say!("{} would not start, though {} may differ", self.name_of(fault.builds), broker),
        };
        (severity, clause)
    }

    /// Whether it is proven that the node does not start.
    #[cfg(feature = "cli")]
    pub(crate) fn is_stopped_by(&self, fault: &Fault) -> bool {
        fault.kind.is_fatal() && self.severity(fault) == Severity::Error
    }

    /// What is merely ignored is judged by the newest release behind a floating tag, and otherwise by all tables.
    pub(super) fn is_current(&self, fault: &Fault) -> bool {
        let builds = self.boot.tables.builds;
        let judging = if self.broker.candidates().only().is_some() { builds } else { builds.newest() };
        (judging - fault.builds).is_empty()
    }

    /// Who ignores it: the broker, or the nearest build where the tables do not reach.
    pub(super) fn judge(&self) -> Shown {
        let tables @ Tables { builds, .. } = self.boot.tables;
        if tables.know_every_name() && builds == builds.newest() {
            self.broker_name().clone()
        } else {
            self.name_of(builds.newest())
        }
    }

    /// How much it matters that the broker lacks a name. A release beyond the tables, or a custom image, may have more.
    pub(super) fn unless_image_may_differ(&self) -> Severity {
        if self.boot.tables.know_every_name() && self.broker.is_official {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    /// An error, unless settings that are not shown may put it right.
    pub(super) fn unless_set_elsewhere(&self) -> Severity {
        if self.may_have_other_settings() { Severity::Warning } else { Severity::Error }
    }
}

impl Setting<'_> {
    /// The variable, if its name alone says which setting is meant.
    fn own_variable(&self) -> Option<&str> {
        let is_own = |name: &&str| variable_path(name).is_some_and(|path| path.join(".") == self.key);
        self.place.variable.as_deref().filter(is_own)
    }

    /// The setting as it was written, for a message.
    pub(super) fn name(&self) -> Shown {
        match (&self.shown_key, &self.place.variable) {
            (None, _) => "the key that follows a secret on its line".into(),
            (_, Some(variable)) if self.own_variable().is_some() || self.has_value_in_name() => {
                say!("`{}`", Shown::variable(variable))
            }
            (Some(key), Some(variable)) => say!("`{}` (from `{}`)", key, Shown::variable(variable)),
            (Some(key), None) => say!("`{}`", key),
        }
    }

    /// For a setting that can have several faults, each in a word of its value.
    pub(super) fn about_word(mut self, word: &str) -> Self {
        if let About::Setting { meaning, .. } = &mut self.about {
            *meaning = meaning.and(word);
        }
        self
    }

    pub(super) fn may_be_secret(&self) -> bool {
        self.shown_key.is_none()
    }

    /// Whether a variable's name runs on into what looks like its value, which the key then holds too.
    pub(super) fn has_value_in_name(&self) -> bool {
        self.place.variable.as_deref().is_some_and(|name| {
            *Shown::variable(name) != *Shown::name(name) || name.contains(secrecy::ends_a_name)
        })
    }

    /// Another path, in the form in which this one was written.
    pub(super) fn spelt_alike(&self, path: &[String]) -> Shown {
        let spelt = match self.own_variable() {
            Some(_) => crate::broker::variable_name(path),
            None => path.join("."),
        };
        say!("`{}`", Shown::name(&spelt))
    }

    pub(super) fn finding(&self, severity: Severity, message: Shown, help: impl Into<Shown>) -> Finding {
        let finding = Finding::new(severity, &self.place.field, message, help).with_span(self.place.span);
        let variable = self
            .place
            .variable
            .as_deref()
            .filter(|_| self.own_variable().is_some() || self.has_value_in_name());
        let key = self.shown_key.clone().map(|key| variable.map_or(key, Shown::variable));
        finding.with_shown_key(key).about(self.about.clone())
    }
}
