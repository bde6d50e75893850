//! Real manifests, which are not ours to ship: `corpus/wild` in the folder that `EMQX_POLICY_UPSTREAM` names.

use std::path::PathBuf;
use std::{env, fs};

use crate::piped;

/// Each file's name, its text and its note: empty if it works, else `broken: ...` or `suspect: ...`.
fn corpus() -> Vec<(String, String, String)> {
    let upstream = env::var_os("EMQX_POLICY_UPSTREAM").expect("EMQX_POLICY_UPSTREAM is set");
    let read =
        |name: &str| fs::read_to_string(PathBuf::from(&upstream).join("corpus/wild").join(name)).unwrap();
    let entry = |row: &str| {
        let columns: Vec<&str> = row.split('\t').collect();
        (columns[0].into(), read(columns[0]), columns.get(3).copied().unwrap_or_default().into())
    };
    let corpus: Vec<_> = read("SOURCES.tsv").lines().skip(1).map(entry).collect();
    assert!(!corpus.is_empty(), "SOURCES.tsv lists no manifest");
    corpus
}

#[test]
#[cfg_attr(not(has_upstream), ignore = "EMQX_POLICY_UPSTREAM is not set")]
fn working_manifests_are_admitted_and_broken_ones_refused() {
    let misjudged = corpus().into_iter().filter(|(_, text, note)| {
        !note.starts_with("suspect") && piped("check -", text).code != i32::from(!note.is_empty())
    });
    assert_eq!(misjudged.map(|(name, ..)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[cfg_attr(not(has_upstream), ignore = "EMQX_POLICY_UPSTREAM is not set")]
fn every_fix_can_be_written_and_leaves_nothing_to_fix() {
    for (name, text, _) in corpus() {
        for operator in ["2.2.10", "2.2.29"] {
            let arguments = format!("fix - --write --operator-version {operator}");
            let fixed = piped(&arguments, &text);
            assert_ne!(fixed.code, 2, "{name} under {operator}: {}", fixed.stderr);
            if fixed.stdout != text {
                assert_eq!(piped(&arguments, &fixed.stdout).stdout, fixed.stdout, "{name} under {operator}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(has_upstream), ignore = "EMQX_POLICY_UPSTREAM is not set")]
fn working_manifests_reach_the_last_api_version_with_their_comments() {
    for (name, text, _) in corpus().into_iter().filter(|(.., note)| note.is_empty()) {
        let migrated = piped("migrate - --write --to v3beta1", &text);
        assert_ne!(migrated.code, 2, "{name}: {}", migrated.stderr);
        assert!(!migrated.stderr.contains("[unknown-field]"), "{name}: {}", migrated.stderr);
        let mut comments = text.lines().map(str::trim).filter(|line| line.starts_with('#'));
        assert_eq!(comments.find(|comment| !migrated.stdout.contains(comment)), None, "{name}");
    }
}
