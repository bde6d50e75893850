//! What a command made of each file.

use serde::Serialize;

use super::diagnostic::Diagnostic;
use super::input::Part;
use super::notices::Notice;
use crate::manifest::{Problem, lines};
use crate::report::Span;

/// What became of each resource in a file, and of what could not be read.
pub(super) struct FileResults<'f, T> {
    pub file: &'f str,
    pub part: Part,
    /// It is a Kustomize patch of an EMQX or a Rebalance.
    pub is_patch: bool,
    pub text: &'f str,
    /// Where in the text it has Secrets, in order.
    pub secrets: Vec<Span>,
    pub results: Vec<T>,
    pub problems: Vec<Problem>,
}

impl<T> FileResults<'_, T> {
    /// The text, unless the line at an offset has any part of a Secret on it.
    pub(super) fn text_to_show(&self, offset: usize) -> Option<&str> {
        let (start, end) = (lines::start(self.text, offset), lines::end(self.text, offset));
        let next = self.secrets.get(self.secrets.partition_point(|secret| secret.end() < start));
        next.is_none_or(|secret| secret.start() > end).then_some(self.text)
    }

    /// Writes them to standard error.
    pub(super) fn report_problems(&self) {
        self.problems.iter().for_each(|problem| Diagnostic::of_problem(self.file, problem).report());
    }
}

/// A notice for each file that was read as a patch.
pub(super) fn patches<'f, T>(files: &'f [FileResults<T>]) -> impl Iterator<Item = Notice<'f>> {
    files.iter().filter(|file| file.is_patch).map(|file| Notice::of_patch(file.file))
}

/// The shape of `--format json`.
#[derive(Serialize)]
pub(super) struct Json<'j, T> {
    resources: Vec<InFile<'j, T>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<InFile<'j, Problem>>,
}

#[derive(Serialize)]
struct InFile<'j, T> {
    file: &'j str,
    #[serde(flatten)]
    item: &'j T,
}

impl<'j, T> Json<'j, T> {
    pub(super) fn of(files: &'j [FileResults<T>]) -> Self {
        let mut json = Self { resources: Vec::new(), problems: Vec::new() };
        for FileResults { file, results, problems, .. } in files {
            json.resources.extend(results.iter().map(|item| InFile { file, item }));
            json.problems.extend(problems.iter().map(|item| InFile { file, item }));
        }
        json
    }
}

/// How many files were looked at for resources.
pub(super) fn judged<T>(files: &[FileResults<T>]) -> usize {
    files.iter().filter(|file| file.part == Part::Judged).count()
}
