//! Imports point one way, down the table in `docs/architecture.md`, and only the tables of releases name versions.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 10] = [
    "hosts",
    "manifest",
    "admission",
    "rules",
    "operator",
    "broker",
    "resource",
    "hocon",
    "settings",
    "report",
];

/// Where a version may be written, below `src`.
const RELEASE_TABLES: [&str; 4] =
    ["operator/releases.rs", "broker/releases.rs", "hocon/dialect.rs", "settings"];

/// Their versions belong in `operator/releases.rs`.
const YET_TO_MOVE: [&str; 2] = ["operator/release.rs", "resource"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_layer_names_one_above_it() {
    let mut upward = Vec::new();
    for (depth, layer) in LAYERS.iter().enumerate() {
        for path in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
            let text = fs::read_to_string(&path).unwrap();
            let named = LAYERS[..depth].iter().filter(|above| text.contains(&format!("crate::{above}")));
            upward.extend(named.map(|above| format!("{} names {above}", path.display())));
        }
    }
    assert_eq!(upward, [""; 0]);
}

/// Whether a line makes a version or a range out of digits.
fn has_version_literal(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default();
    ["v(", "Version::parse(\"", "Releases::parse(\"", "major: "].iter().any(|opening| {
        code.match_indices(opening).any(|(at, _)| {
            !code[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_')
                && code[at + opening.len()..].starts_with(|it: char| it.is_ascii_digit())
        })
    })
}

#[test]
fn only_the_tables_of_releases_name_versions() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut in_tables, mut strays) = (0, Vec::new());
    for path in sources(&root) {
        let name = path.strip_prefix(&root).unwrap();
        if name.with_extension("").iter().any(|part| part == "tests") {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let literals = code.lines().filter(|line| has_version_literal(line));
        if RELEASE_TABLES.iter().chain(&YET_TO_MOVE).any(|table| name.starts_with(table)) {
            in_tables += literals.count();
        } else {
            strays.extend(literals.map(|line| format!("{}: {}", name.display(), line.trim())));
        }
    }
    assert!(in_tables > 0, "versions are now written in a way that this test does not know");
    assert_eq!(strays, [""; 0]);
}
