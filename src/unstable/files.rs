//! Checking and fixing the text of a manifest file, without the command line round it.

use crate::Finding;
use crate::manifest::{Checker, Input, Source};

/// The findings of every document that can be read, placed in the file.
pub fn check_file(text: &str, flux: bool) -> Vec<Finding> {
    let (checker, source) = (Checker { flux, ..Checker::default() }, Source::new(text));
    let (input, mut findings) = (Input::of_one(&source, &checker), Vec::new());
    for document in source.documents().into_iter().filter_map(|span| source.read(span).ok()) {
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
