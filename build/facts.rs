//! The files in `data/broker`, as the build script reads them and as `xtask add-release` rewrites them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

/// One edition of one release.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Build {
    pub number: [u16; 3],
    /// `ce` or `ee`.
    pub edition: String,
    /// The upstream tag and commit that the facts describe.
    pub source: String,
}

/// A set of builds: one bit for each, in the order of `builds.txt`.
pub type Mask = u64;

/// A key of one struct. The same name has several rows if releases disagree about it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    /// The name, then its aliases, between commas.
    pub names: String,
    pub type_text: String,
    /// `required`, `optional`, or empty if leaving it out is fatal only for what it holds.
    pub presence: String,
}

/// The rows of each struct, with the builds that have them.
pub type Structs = BTreeMap<String, BTreeMap<Row, Mask>>;

/// The struct that holds the root keys.
pub const ROOTS: &str = "(roots)";

/// The lines that hold data, each with its number.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

pub fn version_number(text: &str) -> Result<[u16; 3]> {
    let parts: Result<Vec<u16>, _> = text.split('.').map(str::parse).collect();
    parts.ok().and_then(|parts| parts.try_into().ok()).with_context(|| format!("`{text}` is not a version"))
}

pub fn read_builds(text: &str) -> Result<Vec<Build>> {
    let read = |(number, line): (usize, &str)| {
        let [version, edition @ ("ce" | "ee"), source] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            bail!("builds.txt:{number}: expected a version, `ce` or `ee`, and a source");
        };
        Ok(Build { number: version_number(version)?, edition: edition.into(), source: source.into() })
    };
    let builds = lines(text).map(read).collect::<Result<Vec<_>>>()?;
    ensure!(builds.is_sorted(), "builds.txt is not in the order of release");
    ensure!(builds.len() < Mask::BITS as usize, "builds.txt has more builds than a mask has bits");
    Ok(builds)
}

/// Reads `schema.txt`, or `defaults.txt`, whose rows have a JSON value in place of the type.
pub fn read_structs(text: &str, builds: &[Build]) -> Result<Structs> {
    let mut structs = Structs::new();
    let mut name = "";
    for (number, line) in lines(text) {
        if let Some(heading) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            name = heading;
            structs.entry(name.into()).or_default();
            continue;
        }
        let (row, mask) = read_row(line, builds).with_context(|| format!("line {number}"))?;
        *structs.entry(name.into()).or_default().entry(row).or_default() |= mask;
    }
    Ok(structs)
}

fn read_row(line: &str, builds: &[Build]) -> Result<(Row, Mask)> {
    let (names, ranges, type_text, presence) = match line.split(' ').collect::<Vec<_>>()[..] {
        [names, ranges, type_text] => (names, ranges, type_text, ""),
        [names, ranges, type_text, presence @ ("required" | "optional")] => {
            (names, ranges, type_text, presence)
        }
        _ => bail!("expected names, builds, a type, and at most `required` or `optional`"),
    };
    let mask =
        ranges.split(',').try_fold(0, |mask, range| read_range(range, builds).map(|more| mask | more))?;
    Ok((Row { names: names.into(), type_text: type_text.into(), presence: presence.into() }, mask))
}

/// `ce`, `ee6.1.4`, `ee5.9.0..`, `ce..5.2.1` or `ce5.4.1..5.6.1`.
fn read_range(range: &str, builds: &[Build]) -> Result<Mask> {
    let (edition, versions) = range.split_at_checked(2).context("a range starts with `ce` or `ee`")?;
    let (first, last) = versions.split_once("..").unwrap_or((versions, versions));
    let bound = |text: &str, open| if text.is_empty() { Ok([open; 3]) } else { version_number(text) };
    let numbers = bound(first, 0)?..=bound(last, u16::MAX)?;
    let is_in = |(_, build): &(usize, &Build)| build.edition == edition && numbers.contains(&build.number);
    let mask = builds.iter().enumerate().filter(is_in).map(|(bit, _)| 1 << bit).sum();
    ensure!(mask != 0, "`{range}` names no build");
    Ok(mask)
}
