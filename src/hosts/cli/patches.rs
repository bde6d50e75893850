//! Finding out which files are Kustomize patches.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{self, Path, PathBuf};

use super::input::File;
use crate::manifest::{self, Altered, Patch};

pub(super) const KUSTOMIZATION_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub(super) struct Patches {
    /// By their real paths, since there are many ways to spell one.
    files: BTreeMap<PathBuf, Patch>,
    /// What the same kustomizations make or change.
    pub altered: Vec<Altered>,
}

impl Patches {
    /// Those that are listed in or above the folder of any of these files.
    pub(super) fn around<'p>(files: impl Iterator<Item = &'p PathBuf>) -> Self {
        let mut parents = BTreeSet::new();
        // Above a link there are two lines of folders, and a kustomization may be in either.
        for file in files.flat_map(|file| [path::absolute(file), fs::canonicalize(file)]).flatten() {
            parents.extend(file.parent().map(Path::to_owned));
        }
        let folders: BTreeSet<&Path> = parents.iter().flat_map(|parent| parent.ancestors()).collect();
        let mut patches = Self { files: BTreeMap::new(), altered: Vec::new() };
        for folder in folders {
            let Some(file) = kustomization_in(folder) else { continue };
            File::read(&file).with_source(|source| {
                for (path, patch) in manifest::listed_patches(source) {
                    patches.files.extend(fs::canonicalize(folder.join(path)).map(|real| (real, patch)));
                }
                patches.altered.append(&mut manifest::altered_in(source));
            });
        }
        patches
    }

    pub(super) fn get(&self, file: &Path) -> Option<Patch> {
        self.files.get(&fs::canonicalize(file).ok()?).copied()
    }
}

pub(super) fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    // Reading a pipe of that name would never end.
    KUSTOMIZATION_NAMES.iter().map(|name| folder.join(name)).find(|file| file.is_file())
}
