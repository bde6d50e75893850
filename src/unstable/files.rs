//! Checking, fixing and migrating the text of a manifest file, without the command line round it.

use crate::deployment::{Cluster, Reuse};
use crate::kubernetes::{Context, Reading};
use crate::manifest::{Checker, Input, Source};
use crate::resource::{ApiVersion, Resource};
use crate::{Finding, Settings};

/// The findings of every document that can be read, placed in the file.
pub fn check_file(text: &str, flux: bool) -> Vec<Finding> {
    let (checker, source) = (Checker { flux, ..Checker::default() }, Source::new(text));
    let (input, mut findings) = (Input::of_one(&source, &checker), Vec::new());
    for document in source.readable_documents() {
        findings.extend(
            document
                .objects()
                .iter()
                .filter(|it| checker.is_subject(it))
                .flat_map(|it| checker.check(&source, it, &input, &Input::default()).findings),
        );
    }
    findings
}

/// The text with every fix made, and how many there were.
pub fn fix_file(text: &str) -> (String, usize) {
    let fixed = Checker::default().fix(&Source::new(text));
    (fixed.text, fixed.fixes.len())
}

/// The text in a later API version; `None` if it cannot be migrated.
pub fn migrate_file(text: &str, to: &str) -> Option<String> {
    let migrated = Checker::default().migrate(&Source::new(text), ApiVersion::parse_target(to)?);
    migrated.problems.is_empty().then_some(migrated.text)
}

/// The config on which the cores of the first resource start, in the broker's own spelling.
pub fn effective_config(text: &str) -> Option<serde_json::Value> {
    let (source, settings) = (Source::new(text), Settings::default());
    let object = source.read(*source.documents().first()?).ok()?.resources().first()?.to_json();
    let emqx = Resource::of(&object, Reading::Admission)?.emqx()?;
    let cluster = Cluster::new(emqx, None, &settings, Context::NONE, &Reuse::default());
    serde_json::from_str(&cluster.cores().config()?.to_string()).ok()
}
