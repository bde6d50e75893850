//! A warning that several resources share is printed once, with their names. Repeating it teaches people to skip warnings.

use std::collections::BTreeMap;

use super::results::FileResults;
use crate::manifest::{Identity, Report};
use crate::report::{Finding, Severity};

const MOST_NAMED: usize = 20;

/// The resources that have each warning, by everything that it says.
pub(super) struct SharedWarnings<'f>(BTreeMap<Wording<'f>, Vec<(&'f str, &'f Identity)>>);

type Wording<'f> = (&'static str, String, &'f str, &'f str, Option<&'f str>);

/// The resources after the first, each with its file.
#[derive(Default)]
pub(super) struct Others<'f>(Vec<(&'f str, &'f Identity)>);

fn wording(finding: &Finding) -> Option<Wording<'_>> {
    (finding.severity == Severity::Warning)
        .then(|| (finding.rule, finding.field(), &*finding.message, &*finding.help, finding.file.as_deref()))
}

impl<'f> SharedWarnings<'f> {
    /// Among the first findings of each resource.
    pub(super) fn of(files: &'f [FileResults<Report>], first: usize) -> Self {
        let mut shared = BTreeMap::<_, Vec<_>>::new();
        for FileResults { file, results, .. } in files {
            for report in results {
                for said in report.findings.iter().take(first).filter_map(wording) {
                    shared.entry(said).or_default().push((*file, &report.identity));
                }
            }
        }
        Self(shared)
    }

    /// `None` for a warning that has been taken already.
    pub(super) fn take(&mut self, finding: &'f Finding) -> Option<Others<'f>> {
        let Some(said) = wording(finding) else { return Some(Others::default()) };
        self.0.remove(&said).map(|mut all| Others(all.split_off(1)))
    }
}

impl Others<'_> {
    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn note(&self) -> Option<String> {
        let names: Vec<String> =
            self.0.iter().take(MOST_NAMED).map(|(file, resource)| format!("{resource} ({file})")).collect();
        let more = self.count().checked_sub(MOST_NAMED + 1).map(|rest| format!(", and {} more", rest + 1));
        (!names.is_empty()).then(|| format!("also in {}{}", names.join(", "), more.unwrap_or_default()))
    }
}
