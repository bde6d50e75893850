//! Finding and reading the files that the arguments name.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::patches::Patches;
use super::results::FileResults;
use crate::manifest::encoding::{self, Encoding};
use crate::manifest::{Patch, Problem, Resource, Source};
use crate::report::say;
use crate::resource::GROUP;

pub(super) const STANDARD_INPUT: &str = "-";
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

#[derive(clap::Args)]
pub(super) struct Paths {
    /// Files, folders (searched for .yaml, .yml and .json), or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Pass over files that never mention apps.emqx.io, even if they are templates or broken
    #[arg(long)]
    skip_unrelated: bool,
}

pub(super) struct File {
    pub path: PathBuf,
    /// The path as it is shown.
    pub name: String,
    pub content: Result<(String, Encoding), Problem>,
    patch: Option<Patch>,
}

impl Paths {
    /// Another path, searched in the same way.
    pub(super) fn like(&self, path: &Path) -> Self {
        Self { paths: vec![path.to_owned()], ..*self }
    }

    pub(super) fn has_standard_input(&self) -> bool {
        self.paths.iter().any(|path| is_standard_input(path))
    }

    /// Reads and handles the files on every core, and returns the results in the order of the arguments.
    pub(super) fn map<T: Send>(&self, handle: impl Fn(File) -> T + Sync + Send) -> Vec<T> {
        let is_wanted = |file: &File| {
            !self.skip_unrelated || file.content.as_ref().map_or(true, |(text, _)| text.contains(GROUP))
        };
        let paths = self.find();
        let patches = Patches::around(paths.iter().filter(|path| !is_standard_input(path)));
        let read = |path: PathBuf| File { patch: patches.get(&path), ..File::read(&path) };
        paths.into_par_iter().map(read).filter(is_wanted).map(handle).collect()
    }

    /// A folder that cannot be listed is among them, so that reading it reports why.
    fn find(&self) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for path in &self.paths {
            if is_standard_input(path) || !path.is_dir() {
                found.push(path.clone());
                continue;
            }
            let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched);
            found.extend(entries.filter_map(|entry| match entry {
                Ok(entry) => is_manifest(&entry).then(|| entry.into_path()),
                Err(error) => error.path().map(Path::to_owned),
            }));
        }
        let mut seen = BTreeSet::new();
        found.retain(|path| seen.insert(shown(path)));
        found
    }
}

pub(super) fn is_standard_input(path: &Path) -> bool {
    path == Path::new(STANDARD_INPUT)
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_tooling = name.starts_with('.') || name == "node_modules";
    entry.depth() == 0 || !(is_tooling && entry.file_type().is_dir())
}

fn is_manifest(entry: &DirEntry) -> bool {
    let has_extension =
        |known: &&str| entry.path().extension().is_some_and(|found| found.eq_ignore_ascii_case(known));
    EXTENSIONS.iter().any(has_extension) && (entry.file_type().is_file() || entry.path().is_file())
}

fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned()
}

impl File {
    pub(super) fn read(path: &Path) -> Self {
        let bytes = if is_standard_input(path) {
            let mut bytes = Vec::new();
            io::stdin().read_to_end(&mut bytes).map(|_| bytes)
        } else if path.is_dir() {
            std::fs::read_dir(path).and(Err(io::ErrorKind::IsADirectory.into()))
        } else {
            std::fs::read(path)
        };
        let unreadable = |error: io::Error| {
            Problem::new(say!("cannot read the file: {}", error), "check the path and its permissions")
        };
        Self {
            path: path.to_owned(),
            name: shown(path),
            content: bytes.map(encoding::decode).map_err(unreadable),
            patch: None,
        }
    }

    pub(super) fn is_patch(&self) -> bool {
        self.patch.is_some()
    }

    /// Whether it is a patch to tell of, if it holds so many resources.
    pub(super) fn is_our_patch(&self, resources: usize) -> bool {
        self.patch.is_some_and(|patch| patch.is_ours(resources))
    }

    /// `text` is what the file holds, or is to hold.
    pub(super) fn source<'t>(&self, text: &'t str) -> Source<'t> {
        let mut source = Source::new(text);
        source.is_patch = self.is_patch();
        source
    }

    /// Handles the resources of all documents, on every core.
    pub(super) fn each_resource<T: Send>(
        self,
        keeps_text: bool,
        handle: impl Fn(&Source, &Resource) -> Option<T> + Sync,
    ) -> FileResults<T> {
        let mut read = FileResults {
            file: self.name.clone(),
            is_patch: false,
            text: None,
            results: Vec::new(),
            problems: Vec::new(),
        };
        let source = match &self.content {
            Ok((text, _)) => self.source(text),
            Err(problem) => return FileResults { problems: vec![problem.clone()], ..read },
        };
        let in_document = |span| {
            let document = source.read(span)?;
            Ok(document.resources().par_iter().filter_map(|resource| handle(&source, resource)).collect())
        };
        let documents: Vec<Result<Vec<T>, Problem>> =
            source.documents().into_par_iter().map(in_document).collect();
        for document in documents {
            match document {
                Ok(results) => read.results.extend(results),
                Err(problem) => read.problems.push(problem),
            }
        }
        let is_patch = self.is_our_patch(read.results.len());
        FileResults { is_patch, text: self.content.ok().filter(|_| keeps_text).map(|(text, _)| text), ..read }
    }
}
