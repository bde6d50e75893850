//! What a command made of each file.

use serde::Serialize;

use super::diagnostic::Diagnostic;
use super::output;
use crate::manifest::Problem;

/// What became of each resource in a file, and of what could not be read.
pub(super) struct Outcomes<T> {
    pub file: String,
    /// It is a Kustomize patch of an EMQX or a Rebalance.
    pub is_patch: bool,
    /// Kept only where its lines will be shown.
    pub text: Option<String>,
    pub results: Vec<T>,
    pub problems: Vec<Problem>,
}

impl<T> Outcomes<T> {
    /// Writes them to standard error.
    pub(super) fn report_problems(&self) {
        self.problems.iter().for_each(|problem| Diagnostic::of_problem(&self.file, problem).report());
    }
}

/// The names of the files that were read as patches.
pub(super) fn patches<T>(files: &[Outcomes<T>]) -> impl Iterator<Item = &str> {
    files.iter().filter(|file| file.is_patch).map(|file| file.file.as_str())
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
    pub(super) fn of(files: &'j [Outcomes<T>]) -> Self {
        let mut json = Self { resources: Vec::new(), problems: Vec::new() };
        for Outcomes { file, results, problems, .. } in files {
            json.resources.extend(results.iter().map(|item| InFile { file, item }));
            json.problems.extend(problems.iter().map(|item| InFile { file, item }));
        }
        json
    }
}

/// A wrong path or an empty pipe must not pass for a clean result.
pub(super) fn note_if_none(resources: usize, files: usize) {
    if resources == 0 {
        output::note(&format!(
            "warning: no EMQX or Rebalance resource was found in {}",
            output::counted(files, "file")
        ));
    }
}
