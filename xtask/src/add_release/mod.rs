//! Adds what one EMQX build accepts to `data/broker`.

#[path = "../../../build/facts.rs"]
mod facts;
mod import;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use facts::{Build, Mask, Structs};

const BUILDS_HEADING: &str = "\
# The builds that schema.txt describes: version, edition, upstream tag and commit.
# Written by `cargo run -p xtask -- add-release`.
";
const SCHEMA_HEADING: &str = "\
# What EMQX accepts. Under each [struct]: a key and its aliases, the builds that have it, its type, its presence.
# Written by `cargo run -p xtask -- add-release`; docs/broker.md explains the notation.
";
const DEFAULTS_HEADING: &str = "\
# EMQX's defaults. Under each [struct]: a key, the builds that have this default, and its value as JSON without spaces.
# Written by `cargo run -p xtask -- add-release`.
";
const TABLES: [(&str, &str); 2] = [("schema.txt", SCHEMA_HEADING), ("defaults.txt", DEFAULTS_HEADING)];

#[derive(clap::Args)]
pub struct Args {
    /// Facts files, one for each build
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The folder that holds the tables
    #[arg(long, default_value = "data/broker")]
    data: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let builds_path = args.data.join("builds.txt");
    let mut builds = facts::read_builds(&read(&builds_path)?)?;
    let read_table =
        |name: &str| facts::read_structs(&read(&args.data.join(name))?, &builds).context(name.to_owned());
    let mut tables = [read_table(TABLES[0].0)?, read_table(TABLES[1].0)?];
    for file in &args.files {
        let (build, rows) = import::read(&read(file)?).with_context(|| format!("in {}", file.display()))?;
        add(&mut builds, &mut tables, build, rows);
        // Stops at a list that the build script would refuse, before anything is written.
        facts::read_builds(&builds_text(&builds))?;
    }
    fs::write(builds_path, builds_text(&builds))?;
    for ((name, heading), structs) in TABLES.iter().zip(&tables) {
        fs::write(args.data.join(name), table_text(heading, &builds, structs)?)?;
    }
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn add(builds: &mut Vec<Build>, tables: &mut [Structs; 2], build: Build, rows: [import::Rows; 2]) {
    let found =
        builds.binary_search_by(|known| (known.number, &known.edition).cmp(&(build.number, &build.edition)));
    let (Ok(position) | Err(position)) = found;
    let bit: Mask = 1 << position;
    for mask in tables.iter_mut().flat_map(Structs::values_mut).flat_map(|rows| rows.values_mut()) {
        *mask = if found.is_ok() { *mask & !bit } else { *mask & (bit - 1) | (*mask & !(bit - 1)) << 1 };
    }
    builds.splice(position..position + usize::from(found.is_ok()), [build]);
    for (structs, rows) in tables.iter_mut().zip(rows) {
        for (name, rows) in rows {
            let known = structs.entry(name).or_default();
            rows.into_iter().for_each(|row| *known.entry(row).or_default() |= bit);
        }
    }
}

fn version(build: &Build) -> String {
    build.number.map(|part| part.to_string()).join(".")
}

fn builds_text(builds: &[Build]) -> String {
    let line = |build: &Build| format!("{} {} {}\n", version(build), build.edition, build.source);
    BUILDS_HEADING.to_owned() + &builds.iter().map(line).collect::<String>()
}

fn table_text(heading: &str, builds: &[Build], structs: &Structs) -> Result<String> {
    let mut text = heading.to_owned();
    for (name, rows) in structs {
        writeln!(text, "\n[{name}]")?;
        for (row, &mask) in rows.iter().filter(|&(_, &mask)| mask != 0) {
            let line = format!("{} {} {} {}", row.names, ranges(builds, mask), row.type_text, row.presence);
            writeln!(text, "{}", line.trim_end())?;
        }
    }
    Ok(text)
}

/// Ranges are open at an edition's ends, so a new release changes only the lines of the keys that it changes.
fn ranges(builds: &[Build], mask: Mask) -> String {
    let mut ranges = Vec::new();
    for edition in ["ce", "ee"] {
        let line = builds.iter().enumerate().filter(|(_, build)| build.edition == edition);
        let line: Vec<(bool, String)> =
            line.map(|(bit, build)| (mask >> bit & 1 == 1, version(build))).collect();
        for run in line.chunk_by(|one, next| one.0 == next.0).filter(|run| run[0].0) {
            let first = if run.first() == line.first() { "" } else { &run[0].1 };
            let last = if run.last() == line.last() { "" } else { &run[run.len() - 1].1 };
            ranges.push(if first == last {
                format!("{edition}{first}")
            } else {
                format!("{edition}{first}..{last}")
            });
        }
    }
    ranges.join(",")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn added(releases: &[(&str, &[&str])]) -> (Vec<Build>, [Structs; 2]) {
        let (mut builds, mut structs) = (Vec::new(), <[Structs; 2]>::default());
        for (version, keys) in releases {
            let roots: Vec<_> =
                keys.iter().map(|key| json!({"name": key, "type": {"kind": "boolean"}, "default": format!("{key} {}", keys.len())})).collect();
            let file = json!({"version": version, "edition": "ee", "tag": "t", "commit": "c", "roots": roots, "structs": {}});
            let (build, rows) = import::read(&file.to_string()).unwrap();
            add(&mut builds, &mut structs, build, rows);
        }
        (builds, structs)
    }

    #[test]
    fn releases_are_added_in_any_order_and_read_back() {
        let (builds, [structs, _]) =
            added(&[("6.2.0", &["a", "c"]), ("6.0.0", &["a", "b"]), ("6.1.0", &["a", "c", "d"])]);
        let text = table_text("", &builds, &structs).unwrap();
        let rows = "[(roots)]\na ee boolean\nb ee..6.0.0 boolean\nc ee6.1.0.. boolean\nd ee6.1.0 boolean\n";
        assert!(text.ends_with(rows), "{text}");
        assert_eq!(facts::read_structs(&text, &builds).unwrap(), structs);
    }

    #[test]
    fn a_default_has_a_line_for_each_value() {
        let (builds, [_, defaults]) = added(&[("6.0.0", &["a"]), ("6.1.0", &["a", "b"])]);
        let rows =
            "\n[(roots)]\na ee..6.0.0 \"a\\u00201\"\na ee6.1.0.. \"a\\u00202\"\nb ee6.1.0.. \"b\\u00202\"\n";
        assert_eq!(table_text("", &builds, &defaults).unwrap(), rows);
    }

    #[test]
    fn adding_a_release_again_replaces_it() {
        let (builds, [structs, _]) = added(&[("6.0.0", &["a"]), ("6.0.0", &["b"])]);
        assert!(table_text("", &builds, &structs).unwrap().ends_with("[(roots)]\nb ee boolean\n"));
    }
}
