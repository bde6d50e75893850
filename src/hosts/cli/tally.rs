//! Findings counted by rule and by namespace, for a view of a whole cluster.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use super::output::harmless;
use crate::manifest::Report;
use crate::report::Severity;

const NO_NAMESPACE: &str = "(none)";

#[derive(Default)]
pub(super) struct Tally<'r> {
    /// How many resources of each namespace have such a finding.
    rules: BTreeMap<(Level, &'static str), BTreeMap<&'r str, usize>>,
    namespaces: BTreeMap<&'r str, Resources>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Error,
    Warning,
}

#[derive(Default)]
struct Resources {
    all: usize,
    denied: usize,
    only_warned: usize,
}

impl<'r> Tally<'r> {
    pub(super) fn of(reports: impl Iterator<Item = &'r Report>) -> Self {
        let mut tally = Self::default();
        for Report { identity, allowed, findings, .. } in reports {
            let namespace = identity.namespace.as_deref().unwrap_or(NO_NAMESPACE);
            let resources = tally.namespaces.entry(namespace).or_default();
            resources.all += 1;
            resources.denied += usize::from(!allowed);
            resources.only_warned += usize::from(*allowed && !findings.is_empty());
            let level = |severity| if severity == Severity::Error { Level::Error } else { Level::Warning };
            let rules: BTreeSet<_> = findings.iter().map(|it| (level(it.severity), it.rule)).collect();
            for rule in rules {
                *tally.rules.entry(rule).or_default().entry(namespace).or_default() += 1;
            }
        }
        tally
    }

    /// Whether there are findings, and more than one namespace to tell apart.
    pub(super) fn is_worth_showing(&self) -> bool {
        !self.rules.is_empty() && self.namespaces.keys().filter(|name| **name != NO_NAMESPACE).count() > 1
    }

    /// Errors come first, and then what most resources have.
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut rules: Vec<_> = self
            .rules
            .iter()
            .map(|(&(level, rule), counts)| (level, Reverse(counts.values().sum::<usize>()), rule, counts))
            .collect();
        rules.sort();
        let by_rule = rules.into_iter().map(|(level, Reverse(total), rule, counts)| {
            let places: Vec<_> =
                counts.iter().map(|(name, count)| format!("{} ({count})", harmless(name))).collect();
            let level = if level == Level::Error { Severity::Error } else { Severity::Warning };
            [rule.into(), level.to_string(), total.to_string(), places.join(", ")]
        });
        table(out, ["RULE", "LEVEL", "RESOURCES", "NAMESPACES"], by_rule.collect())?;
        let by_namespace = self.namespaces.iter().map(|(name, it)| {
            [
                harmless(name).to_string(),
                it.all.to_string(),
                it.denied.to_string(),
                it.only_warned.to_string(),
            ]
        });
        table(out, ["NAMESPACE", "RESOURCES", "DENIED", "ONLY WARNED"], by_namespace.collect())
    }
}

fn table(out: &mut dyn Write, heads: [&str; 4], mut rows: Vec<[String; 4]>) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    rows.insert(0, heads.map(String::from));
    // One overlong name must not widen every row.
    let [first, second, third] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len().min(63)).max().unwrap_or(0));
    for [a, b, c, d] in rows {
        writeln!(out, "{a:first$}  {b:second$}  {c:third$}  {d}")?;
    }
    writeln!(out)
}
