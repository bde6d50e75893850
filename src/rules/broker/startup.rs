//! One node's start, as the rules of this family see it: in a cluster, or from a bare config file.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use crate::broker::{Boot, Broker, Builds, Fault, Tables, Variable, variable_path};
use crate::hocon::{Node, Origin};
use crate::operator::{Cluster, Place, Pods};
use crate::report::{About, Certainty, Field, Finding, Fingerprint, Severity, Shown, say, secrecy};

/// Searching the schema for what was meant is slow, and nobody reads further than this.
pub(super) const MOST_SUGGESTIONS: usize = 32;

pub(super) type Inspect = fn(&Startup, &mut Vec<Finding>);

pub(crate) struct Startup<'s> {
    pub broker: &'s Broker,
    pub boot: &'s Boot,
    pub env: &'s [Variable],
    /// The config text; empty if the config is JSON.
    pub text: &'s str,
    /// The config as it is written, before any variable.
    pub file: &'s Node,
    /// Whether settings may arrive that are not shown: by `envFrom`, an `include` or a custom image.
    pub has_unseen_settings: bool,
    /// `None` for a bare file.
    pub cluster: Option<(&'s Cluster<'s>, &'s Pods<'s>)>,
    pub memo: Memo,
}

/// What is worked out on first use, so that thousands of findings stay cheap.
#[derive(Default)]
pub(crate) struct Memo {
    broker_name: OnceCell<Shown>,
    latest_builds: Cell<Option<(Builds, Shown)>>,
    substituted_roots: OnceCell<BTreeMap<Box<str>, usize>>,
}

/// Inspects the cores and the replicants. What both have from the config is reported once.
pub(super) fn for_each_role(cluster: &Cluster, findings: &mut Vec<Finding>, inspect: Inspect) {
    let mut reported: BTreeMap<Fingerprint, usize> = BTreeMap::new();
    for pods in &cluster.pods {
        let (Some(boot), Some(file)) = (&pods.boot, cluster.config.root()) else { continue };
        let startup = Startup {
            broker: &cluster.broker,
            boot,
            env: &pods.env.variables,
            text: cluster.config.text.unwrap_or_default(),
            file,
            has_unseen_settings: cluster.has_unseen_settings(pods) || !cluster.broker.is_official,
            cluster: Some((cluster, pods)),
            memo: Memo::default(),
        };
        let mut found = Vec::new();
        inspect(&startup, &mut found);
        if cluster.pods.len() == 1 {
            return findings.append(&mut found);
        }
        for finding in found {
            match *reported.entry(finding.address()).or_insert(findings.len()) {
                at if at == findings.len() => findings.push(finding),
                at if finding.severity > findings[at].severity => findings[at] = finding,
                _ => {}
            }
        }
    }
}

/// A setting, and where its author wrote it.
pub(super) struct Setting<'k> {
    pub place: Place,
    key: &'k str,
    /// `None` if the key may be the tail of an unquoted password, so that only its position is given.
    shown_key: Option<Shown>,
    about: About,
}

impl Startup<'_> {
    /// `None` for what the operator or the broker sets, which is for other rules to judge.
    pub(super) fn setting<'k>(&self, key: &'k str, origin: Origin) -> Option<Setting<'k>> {
        let bare = |span, variable| Some(Place { field: Field::default(), span, variable });
        let place = match (self.cluster, origin) {
            (Some((cluster, pods)), _) => cluster.place(pods, origin),
            (None, Origin::Text { key, .. }) => bare(Some(key), None),
            (None, Origin::Variable(index)) => bare(None, Some(self.env.get(index)?.name.clone())),
            (None, _) => bare(None, None),
        };
        Some(Setting {
            place: place?,
            key,
            shown_key: Some(Shown::name(key)),
            about: self.boot.config.setting(key),
        })
    }

    /// For a key that the schema does not vouch for.
    pub(super) fn stray_setting<'k>(&self, fault: &'k Fault) -> Option<Setting<'k>> {
        let shown_key = match fault.origin {
            Origin::Text { key, .. } => Shown::stray_key(&fault.key, self.text, Some(key)),
            Origin::Variable(index) => {
                let value = self.env.get(index)?.value.as_deref().unwrap_or_default();
                Shown::stray_key_in_value(&fault.key, fault.path.last()?, value)
            }
            _ => Some(Shown::name(&fault.key)),
        };
        Some(Setting { shown_key, ..self.setting(&fault.key, fault.origin)? })
    }

    fn severity(&self, fault: &Fault) -> Severity {
        match self.boot.tables.certainty(fault.builds) {
            Certainty::Always if fault.kind.rests_on_absence() => self.unless_set_elsewhere(),
            Certainty::Always => Severity::Error,
            _ => Severity::Warning,
        }
    }

    /// How much a fault that stops the boot matters, and the clause that says so.
    pub(super) fn refusal(&self, fault: &Fault) -> (Severity, Shown) {
        let (severity, broker) = (self.severity(fault), self.broker_name());
        let clause = match (self.boot.tables.certainty(fault.builds), severity) {
            (_, Severity::Error) => say!("{} will not start", broker),
            (Certainty::Always, _) => say!("{} will not start unless it is set elsewhere", broker),
            _ => say!("{} would not start, though {} may differ", self.name_of(fault.builds), broker),
        };
        (severity, clause)
    }

    fn broker_name(&self) -> &Shown {
        self.memo.broker_name.get_or_init(|| say!("{}", self.broker))
    }

    fn name_of(&self, builds: Builds) -> Shown {
        let known = self.memo.latest_builds.take().filter(|(latest, _)| *latest == builds);
        let name = known.map_or_else(|| say!("{}", builds), |(_, name)| name);
        self.memo.latest_builds.set(Some((builds, name.clone())));
        name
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
        let Tables { builds, are_conclusive } = self.boot.tables;
        if are_conclusive && builds == builds.newest() {
            self.broker_name().clone()
        } else {
            self.name_of(builds.newest())
        }
    }

    /// Whether the user set it, rather than the operator.
    pub(super) fn is_written(&self, origin: Origin) -> bool {
        match (self.cluster, origin) {
            (Some((_, pods)), Origin::Variable(index)) => {
                pods.env.entries.get(index).is_some_and(Option::is_some)
            }
            _ => origin != Origin::Default,
        }
    }

    /// Whether a substitution reads this root, which is then of use even if the broker ignores it.
    pub(super) fn is_substituted(&self, root: &str) -> bool {
        let roots = self.memo.substituted_roots.get_or_init(|| {
            let mut roots = BTreeMap::new();
            for name in self.text.split("${").skip(1) {
                roots.insert(
                    name.trim_start_matches('?').split(['.', '}']).next().unwrap_or_default().into(),
                    0,
                );
            }
            roots
        });
        roots.contains_key(root)
    }

    /// An error, unless settings that are not shown may put it right.
    pub(super) fn unless_set_elsewhere(&self) -> Severity {
        if self.has_unseen_settings { Severity::Warning } else { Severity::Error }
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
            Some(_) => format!("EMQX_{}", path.join("__").to_ascii_uppercase()),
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
