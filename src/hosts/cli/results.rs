//! What a command made of each file.

use serde::Serialize;

use super::diagnostic::Diagnostic;
use super::notices::Notice;
use crate::manifest::Problem;

/// What became of each resource in a file, and of what could not be read.
pub(super) struct FileResults<T> {
    pub file: String,
    /// It is a Kustomize patch of an EMQX or a Rebalance.
    pub is_patch: bool,
    /// Kept only where its lines will be shown.
    pub text: Option<String>,
    pub results: Vec<T>,
    pub problems: Vec<Problem>,
}

impl<T> FileResults<T> {
    /// Writes them to standard error.
    pub(super) fn report_problems(&self) {
        self.problems.iter().for_each(|problem| Diagnostic::of_problem(&self.file, problem).report());
    }
}

/// A notice for each file that was read as a patch.
pub(super) fn patches<T>(files: &[FileResults<T>]) -> impl Iterator<Item = Notice<'_>> {
    files.iter().filter(|file| file.is_patch).map(|file| Notice::of_patch(&file.file))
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
