//! The answer to a request, and its wording for the API server's client.

use serde_json::Value;

use crate::report::{AppliedFix, Finding, Severity, text};

/// What the policy answers.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    /// Whether the request may go ahead.
    pub allowed: bool,
    /// Every finding, errors first, in a stable order. Under `mutate` they are those of the defaulted object.
    pub findings: Vec<Finding>,
    /// The defaults that were applied.
    pub fixes: Vec<AppliedFix>,
    /// The object with those defaults, if there are any and it is allowed.
    pub mutated_object: Option<Value>,
    /// What is wrong with the request itself.
    malformed: Option<&'static str>,
}

const MAX_DENIAL_LINES: usize = 15;
const MAX_DENIAL_LINE_CHARACTERS: usize = 750;
/// With a line for the rest, these stay within the 4096 characters that the API server passes on.
const MAX_WARNINGS: usize = 15;
const MAX_WARNING_CHARACTERS: usize = 256;

impl Verdict {
    pub(super) fn admitted() -> Self {
        Self { allowed: true, findings: Vec::new(), fixes: Vec::new(), mutated_object: None, malformed: None }
    }

    pub(super) fn malformed(fault: &'static str, enforce: bool) -> Self {
        Self { allowed: !enforce, malformed: Some(fault), ..Self::admitted() }
    }

    pub(super) fn of(
        mut findings: Vec<Finding>,
        fixes: Vec<AppliedFix>,
        mutated_object: Option<Value>,
    ) -> Self {
        let mut errors: Vec<Finding> =
            findings.extract_if(.., |finding| finding.severity == Severity::Error).collect();
        if errors.is_empty() {
            return Self { findings, fixes, mutated_object, ..Self::admitted() };
        }
        errors.append(&mut findings);
        Self { allowed: false, findings: errors, ..Self::admitted() }
    }

    /// Why the request is denied, a line for each error; `None` if it is allowed.
    pub fn denial(&self) -> Option<String> {
        let errors = self.lines(Severity::Error, MAX_DENIAL_LINE_CHARACTERS);
        let count = self.count(Severity::Error);
        (!self.allowed).then(|| {
            cut(self.malformed_line().into_iter().chain(errors), count, MAX_DENIAL_LINES, "errors").join("\n")
        })
    }

    /// The defaults that were applied and the warnings, each one line of at most 256 characters.
    pub fn warnings(&self) -> Vec<String> {
        let defaults = self.fixes.iter().map(|AppliedFix { rule, field, summary }| {
            text::one_line(&format!("{field}: defaulted: {summary} [{rule}]"), MAX_WARNING_CHARACTERS)
                .into_owned()
        });
        let malformed = self.malformed_line().filter(|_| self.allowed);
        let lines = malformed
            .into_iter()
            .chain(defaults)
            .chain(self.lines(Severity::Warning, MAX_WARNING_CHARACTERS));
        cut(lines, self.fixes.len() + self.count(Severity::Warning), MAX_WARNINGS, "warnings")
    }

    fn malformed_line(&self) -> Option<String> {
        self.malformed.map(|fault| format!("malformed request: {fault}"))
    }

    fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    fn lines(&self, severity: Severity, width: usize) -> impl Iterator<Item = String> {
        self.findings
            .iter()
            .filter(move |finding| finding.severity == severity)
            .map(move |finding| line(finding, width))
    }
}

/// The rule's name comes last and is never cut, since it leads to the rule's page and to its level.
fn line(finding: &Finding, width: usize) -> String {
    let Finding { rule, field, message, help, .. } = finding;
    let position = finding.line.map(|line| format!(", line {line}")).unwrap_or_default();
    let (said, tag) = (format!("{field}{position}: {message}; {help}"), format!(" [{rule}]"));
    text::one_line(&said, width - tag.len()).into_owned() + &tag
}

fn cut(lines: impl Iterator<Item = String>, count: usize, most: usize, noun: &str) -> Vec<String> {
    let mut kept: Vec<String> = lines.take(most).collect();
    if count > most {
        kept.push(format!(
            "and {} more {noun}; `emqx-policy check --format json` lists them all",
            count - most
        ));
    }
    kept
}
