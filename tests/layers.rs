//! What `docs/architecture.md` says of the layers: which may know which, and who owns what.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 12] = [
    "hosts",
    "manifest",
    "admission",
    "rules",
    "deployment",
    "operator",
    "broker",
    "resource",
    "kubernetes",
    "hocon",
    "settings",
    "report",
];

/// Where a version may be written, below `src`.
const RELEASE_TABLES: [&str; 4] =
    ["operator/releases.rs", "broker/releases.rs", "hocon/dialect.rs", "settings"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each line of code below a folder of `src` that holds one of the words. Comments and unit tests are left out.
fn lines_with(folder: &str, words: &[&str]) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for path in sources(&root.join(folder)) {
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines().map(str::trim);
        let lines =
            code.filter(|line| !line.starts_with("//") && words.iter().any(|word| line.contains(word)));
        found.extend(lines.map(|line| format!("{}: {line}", path.strip_prefix(&root).unwrap().display())));
    }
    found
}

#[test]
fn every_folder_is_a_layer() {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap();
    for folder in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        assert!(
            LAYERS.iter().chain(&["unstable"]).any(|layer| folder.ends_with(layer)),
            "{}",
            folder.display()
        );
    }
}

#[test]
fn no_layer_names_one_above_it() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for above in &LAYERS[..depth] {
            assert_eq!(lines_with(layer, &[&format!("crate::{above}")]), [""; 0]);
        }
        // An import in this form would pass the search above.
        assert!(depth == 0 || lines_with(layer, &["use crate::{"]).is_empty(), "{layer}");
    }
}

#[test]
fn the_broker_knows_no_kubernetes_and_kubernetes_no_emqx() {
    assert_eq!(lines_with("broker", &["crate::kubernetes", "crate::resource"]), [""; 0]);
    assert_eq!(lines_with("kubernetes", &["emqx", "Emqx", "EMQX", "crate::hocon"]), [""; 0]);
}

#[test]
fn no_rule_reads_json() {
    let signs = ["serde_json", ".json", "Part", "_part", ".part."];
    assert_eq!(lines_with("rules", &signs), [""; 0]);
    assert!(signs.iter().all(|sign| !lines_with("", &[sign]).is_empty()), "JSON is now read in another way");
}

#[test]
fn only_say_makes_shown_text_out_of_parts() {
    let uses = lines_with("", &["from_checked_parts"]);
    assert!(!uses.is_empty() && uses.iter().all(|line| line.starts_with("report/shown.rs")), "{uses:#?}");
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
        if RELEASE_TABLES.iter().any(|table| name.starts_with(table)) {
            in_tables += literals.count();
        } else {
            strays.extend(literals.map(|line| format!("{}: {}", name.display(), line.trim())));
        }
    }
    assert!(in_tables > 0, "versions are now written in a way that this test does not know");
    assert_eq!(strays, [""; 0]);
}
