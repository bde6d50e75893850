//! Judging a resource in a file: the CRD's checks, then admission, with every finding placed in the file.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::locate::Locator;
use super::{Identity, Resource, Source, Stored, Upgrade, crd, duplicates};
use crate::admission::{self, Subject, Verdict};
use crate::report::{AppliedFix, Field, Finding, Severity, Step};
use crate::resource::Reading;
use crate::rules::file::{CONFLICTING_FIELDS, FIELD_TYPE, FIELD_VALUE, REQUIRED_FIELD, UNSERVED_API_VERSION};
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
        let crd::Faults { mut findings, intended } = crd::check_and_prune(&mut object, self.settings);
        findings.extend(duplicates::find(self.source, self.resource.node, &object));
        let mut old = old.cloned();
        let old_faults = old.as_mut().map(|old| crd::check_and_prune(old, self.settings)).unwrap_or_default();
        let subject = Subject { object: &object, old: old.as_ref(), reading: self.reading };
        let mut verdict = admission::judge(subject, self.settings, findings);
        soften_old_errors(&mut verdict.findings, &old_faults.findings);
        drop_echoes(&mut verdict.findings, &intended, &object);
        verdict.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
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

/// One fault, one finding. A field that the CRD refuses is not judged again by another rule, and one that is
/// misspelt or misplaced is not also reported as missing.
fn drop_echoes(findings: &mut Vec<Finding>, intended: &[(String, Field)], object: &Value) {
    let is_refusal = |finding: &Finding| {
        [FIELD_TYPE, FIELD_VALUE, REQUIRED_FIELD, CONFLICTING_FIELDS].contains(&finding.rule)
            && !duplicates::is_duplicate(finding)
    };
    let mut explained = BTreeMap::new();
    let mut explain = |field: String, severity: Severity| {
        let gravest = explained.entry(field).or_insert(severity);
        *gravest = severity.max(*gravest);
    };
    let intended: BTreeMap<&str, &Field> =
        intended.iter().map(|(finding, field)| (finding.as_str(), field)).collect();
    let mut supplied = BTreeSet::new();
    for finding in findings.iter() {
        if is_refusal(finding) {
            explain(finding.field(), finding.severity);
        } else if !intended.is_empty()
            && let Some(field) = intended.get(finding.identity().as_str())
        {
            for absent in absent_parts(field, object) {
                explain(absent.clone(), finding.severity);
                supplied.extend((finding.severity == Severity::Error).then_some(absent));
            }
        }
    }
    if explained.is_empty() {
        return;
    }
    findings.retain(|finding| {
        let field = finding.field();
        if is_refusal(finding) {
            !supplied.contains(&field)
        } else {
            finding.key.is_some() || explained.get(&field).is_none_or(|&severity| severity < finding.severity)
        }
    });
}

/// The field and the objects above it, as far as the resource lacks them.
fn absent_parts(field: &Field, object: &Value) -> Vec<String> {
    let (mut part, mut value, mut absent) = (Field::default(), object, Vec::new());
    for step in field.steps() {
        (part, value) = match step {
            Step::Key(key) => (part.key(key.clone()), &value[key.as_ref()]),
            Step::Item { index, .. } => (part.item(*index, None), &value[*index]),
        };
        absent.extend(value.is_null().then(|| part.to_string()));
    }
    absent
}
