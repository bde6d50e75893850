//! Imports point one way: down the table in `docs/architecture.md`.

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
