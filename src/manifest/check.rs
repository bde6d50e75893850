//! Judging a resource in a file: the CRD's checks, then admission, with every finding placed in the file.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::locate::Locator;
use super::{Identity, Resource, Source, Stored, Upgrade, consequences, crd, duplicates, flux_placeholders};
use crate::admission::{self, FileFindings, Subject, Verdict};
use crate::kubernetes::Reading;
use crate::report::{AppliedFix, Finding, Severity};
use crate::resource::flux::count_left_to_flux;
use crate::rules::fields::UNSERVED_API_VERSION;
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
    #[serde(rename = "patch", skip_serializing_if = "std::ops::Not::not")]
    pub is_patch: bool,
    pub allowed: bool,
    /// Their spans, lines and columns are those in the file.
    pub findings: Vec<Finding>,
    /// What admission would change under `mutate`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<AppliedFix>,
    #[serde(flatten)]
    pub unchecked: Unchecked,
    #[cfg(feature = "cli")]
    #[serde(skip)]
    pub is_update: bool,
}

/// What no rule could look at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Unchecked {
    /// How many values Flux is yet to fill in.
    #[serde(rename = "passedOver", skip_serializing_if = "is_zero")]
    pub values: usize,
    /// No rule covers the API version, or the whole `spec` is unknown.
    #[serde(rename = "notJudged", skip_serializing_if = "std::ops::Not::not")]
    pub is_whole_resource: bool,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Checker {
    pub(super) fn reading(&self) -> Reading {
        if self.flux { Reading::FluxFile } else { Reading::File }
    }

    /// A patch replaces nothing by itself.
    pub(super) fn stored(&self, source: &Source, identity: &Identity) -> Option<&Value> {
        self.old.get(identity).filter(|_| !source.is_patch)
    }

    pub(super) fn unchecked(&self, object: &Value) -> Unchecked {
        Unchecked {
            values: count_left_to_flux(object, self.reading()),
            is_whole_resource: crate::resource::Resource::of(object, self.reading()).is_none()
                || has_unknown_spec(object, self.reading()),
        }
    }

    pub(crate) fn check(&self, source: &Source, resource: &Resource) -> Report {
        let identity = resource.identity();
        let old = self.stored(source, &identity);
        let object = resource.to_json();
        let mut unchecked = self.unchecked(&object);
        let judge = |object: Value, old: Option<&Value>, settings: &Settings| {
            Case { source, resource, settings, reading: self.reading() }.judge(object, old)
        };
        let (mut findings, defaults) = match &self.upgrade {
            Some(upgrade) => (upgrade.newly_broken(object, &self.settings, judge), Vec::new()),
            None => {
                let Verdict { findings, fixes, .. } = judge(object, old, &self.settings);
                (findings, fixes)
            }
        };
        if self.settings.mutate && findings.iter().any(|finding| finding.span.is_some()) {
            let as_written =
                judge(resource.to_json(), old, &Settings { mutate: false, ..self.settings.clone() });
            take_spans(&mut findings, &as_written.findings);
        }
        admission::both_templates::merge(&mut findings);
        let mut locator = Locator::new(source, resource.node);
        findings.iter_mut().for_each(|finding| locator.place(finding));
        let allowed = findings.iter().all(|finding| finding.severity != Severity::Error);
        // One that is refused for its type has its verdict.
        unchecked.is_whole_resource &= allowed;
        Report {
            identity,
            is_patch: source.is_patch,
            allowed,
            findings,
            defaults,
            unchecked,
            #[cfg(feature = "cli")]
            is_update: old.is_some(),
        }
    }
}

fn has_unknown_spec(object: &Value, reading: Reading) -> bool {
    object["spec"].as_str().is_some_and(|spec| reading.is_left_to_flux(spec))
}

/// Defaults move text about, so a span in the defaulted config is not one in the file.
fn take_spans(findings: &mut [Finding], as_written: &[Finding]) {
    let spans: BTreeMap<_, _> = as_written.iter().map(|finding| (finding.address(), finding.span)).collect();
    for finding in findings {
        finding.span = spans.get(&finding.address()).copied().unwrap_or(finding.span);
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
        let mut of_old =
            old.as_mut().map(|old| crd::check_and_prune(old, self.settings).findings).unwrap_or_default();
        // An API version that is gone stops even an unchanged file.
        of_old.retain(|finding| finding.rule != UNSERVED_API_VERSION);
        let prune_and_judge = |object: &mut Value| {
            let is_fragment = self.source.is_patch || has_unknown_spec(object, self.reading);
            let check = if is_fragment { crd::check_and_prune_patch } else { crd::check_and_prune };
            let crd::Faults { mut findings, intended } = check(object, self.settings);
            findings.extend(duplicates::find(self.source, self.resource.node, object));
            if self.reading == Reading::FluxFile {
                findings.extend(flux_placeholders::find(object));
            }
            let subject = Subject { object, old: old.as_ref(), reading: self.reading, is_fragment };
            (
                admission::judge(
                    subject,
                    self.settings,
                    FileFindings { of_object: findings, of_old: of_old.clone() },
                ),
                intended,
            )
        };
        let (mut verdict, intended) = prune_and_judge(&mut object);
        let findings = &mut verdict.findings;

        consequences::drop_those_of_pruned_fields(findings, intended, object, |mut meant| {
            prune_and_judge(&mut meant).0.findings
        });
        consequences::drop_those_of_refused_fields(findings);
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        verdict
    }
}
