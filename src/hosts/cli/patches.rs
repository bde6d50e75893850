//! Finding out which files are Kustomize patches.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{self, Path, PathBuf};

use crate::manifest::{self, Patch, Source, encoding};

const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// By their real paths, since there are many ways to spell one.
pub(super) struct Patches(BTreeMap<PathBuf, Patch>);

impl Patches {
    /// Those that are listed in or above the folder of any of these files.
    pub(super) fn around<'p>(files: impl Iterator<Item = &'p PathBuf>) -> Self {
        let mut parents = BTreeSet::new();
        // Above a link there are two lines of folders, and a kustomization may be in either.
        for file in files.flat_map(|file| [path::absolute(file), fs::canonicalize(file)]).flatten() {
            parents.extend(file.parent().map(Path::to_owned));
        }
        let folders: BTreeSet<&Path> = parents.iter().flat_map(|parent| parent.ancestors()).collect();
        let mut patches = BTreeMap::new();
        for folder in folders {
            for (path, patch) in
                KUSTOMIZATION_NAMES.iter().filter_map(|name| listed_in(&folder.join(name))).flatten()
            {
                patches.extend(fs::canonicalize(folder.join(path)).map(|real| (real, patch)));
            }
        }
        Self(patches)
    }

    pub(super) fn get(&self, file: &Path) -> Option<Patch> {
        self.0.get(&fs::canonicalize(file).ok()?).copied()
    }
}

fn listed_in(kustomization: &Path) -> Option<Vec<(String, Patch)>> {
    // Reading a pipe of that name would never end.
    let (text, _) = encoding::decode(kustomization.is_file().then(|| fs::read(kustomization))?.ok()?);
    Some(manifest::listed_patches(&Source::new(&text)))
}
