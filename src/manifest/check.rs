//! Judging a resource in a file: the CRD's checks, then admission, with every finding placed in the file.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::locate::Locator;
use super::{Identity, Resource, Source, Stored, Upgrade, crd, duplicates, echoes};
use crate::admission::{self, Subject, Verdict};
use crate::report::{AppliedFix, Finding, Severity};
use crate::resource::Reading;
use crate::rules::file::UNSERVED_API_VERSION;
use crate::settings::Settings;

/// How resources are to be judged.
#[derive(Default)]
pub(crate) struct Checker {
    pub settings: Settings,
    /// `${VAR}` in the config text is Flux's, not HOCON's.
    pub flux: bool,
    /// Report only what this would newly break.
    pub upgrade: Option<Upgrade>,
    pub old: Stored,
}

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    #[serde(flatten)]
    pub identity: Identity,
    pub allowed: bool,
    /// Their spans, lines and columns are those in the file.
    pub findings: Vec<Finding>,
    /// What admission would change under `mutate`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<AppliedFix>,
    #[cfg(feature = "cli")]
    #[serde(skip)]
    pub is_update: bool,
}

impl Checker {
    pub(super) fn reading(&self) -> Reading {
        if self.flux { Reading::FluxFile } else { Reading::File }
    }

    pub(crate) fn check(&self, source: &Source, resource: &Resource) -> Report {
        let identity = resource.identity();
        let old = self.old.get(&identity);
        let judge = |object: Value, old: Option<&Value>, settings: &Settings| {
            Case { source, resource, settings, reading: self.reading() }.judge(object, old)
        };
        let (mut findings, defaults) = match &self.upgrade {
            Some(upgrade) => (upgrade.newly_broken(resource.to_json(), &self.settings, judge), Vec::new()),
            None => {
                let Verdict { findings, fixes, .. } = judge(resource.to_json(), old, &self.settings);
                (findings, fixes)
            }
        };
        if self.settings.mutate && findings.iter().any(|finding| finding.span.is_some()) {
            let as_written =
                judge(resource.to_json(), old, &Settings { mutate: false, ..self.settings.clone() });
            take_spans(&mut findings, &as_written.findings);
        }
        let mut locator = Locator::new(source, resource.node);
        findings.iter_mut().for_each(|finding| locator.place(finding));
        let allowed = findings.iter().all(|finding| finding.severity != Severity::Error);
        Report {
            identity,
            allowed,
            findings,
            defaults,
            #[cfg(feature = "cli")]
            is_update: old.is_some(),
        }
    }
}

/// Defaults move text about, so a span in the defaulted config is not one in the file.
fn take_spans(findings: &mut [Finding], as_written: &[Finding]) {
    let spans: BTreeMap<_, _> = as_written.iter().map(|finding| (finding.identity(), finding.span)).collect();
    for finding in findings {
        finding.span = spans.get(&finding.identity()).copied().unwrap_or(finding.span);
    }
}

struct Case<'c> {
    source: &'c Source<'c>,
    resource: &'c Resource<'c>,
    settings: &'c Settings,
    reading: Reading,
}

impl Case<'_> {
    fn judge(&self, mut object: Value, old: Option<&Value>) -> Verdict {
        let mut old = old.cloned();
        let old_faults = old.as_mut().map(|old| crd::check_and_prune(old, self.settings)).unwrap_or_default();
        let prune_and_judge = |object: &mut Value| {
            let crd::Faults { mut findings, intended } = crd::check_and_prune(object, self.settings);
            findings.extend(duplicates::find(self.source, self.resource.node, object));
            let subject = Subject { object, old: old.as_ref(), reading: self.reading, is_fragment: false };
            (admission::judge(subject, self.settings, findings), intended)
        };
        let (mut verdict, intended) = prune_and_judge(&mut object);
        let findings = &mut verdict.findings;
        soften_old_errors(findings, &old_faults.findings);
        echoes::of_pruned_fields(findings, intended, object, |mut meant| {
            prune_and_judge(&mut meant).0.findings
        });
        echoes::of_refused_fields(findings);
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        verdict
    }
}

/// The ratchet, for faults that admission never sees. An API version that is gone stops even an unchanged file.
fn soften_old_errors(findings: &mut [Finding], old: &[Finding]) {
    let was_error = |old: &&Finding| old.severity == Severity::Error && old.rule != UNSERVED_API_VERSION;
    let old: BTreeSet<String> = old.iter().filter(was_error).map(Finding::identity).collect();
    for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
        if old.contains(&finding.identity()) {
            finding.soften("already there before this update");
        }
    }
}
