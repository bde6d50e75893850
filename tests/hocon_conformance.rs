//! Holds the HOCON parser to the answers of the broker's own, emqx/hocon, in every dialect and on both routes.

#![cfg(not(target_arch = "wasm32"))]

use std::path::Path;
use std::{env, fs};

use emqx_policy::unstable::Version;
use emqx_policy::unstable::hocon::{self, Dialect, ErrorKind, Options, Route};
use serde::Deserialize;
use serde_json::Value;

/// The first and the last release of each dialect.
const RELEASES: [&str; 13] = [
    "5.0.0", "5.0.21", "5.0.22", "5.1.5", "5.1.6", "5.3.0", "5.3.1", "5.5.1", "5.6.0", "5.8.11", "5.9.0",
    "6.2.2", "6.3.0",
];

#[derive(Deserialize)]
struct Case {
    name: String,
    input: String,
    #[serde(flatten)]
    newest: Answer,
    /// Oldest first.
    #[serde(default)]
    older: Vec<OlderAnswer>,
    /// The newest parser's answer over the API, where that differs.
    api: Option<Answer>,
    source: Option<Value>,
}

#[derive(Deserialize)]
struct OlderAnswer {
    before: String,
    #[serde(flatten)]
    answer: Answer,
}

#[derive(Debug, Deserialize)]
struct Answer {
    value: Option<Value>,
    line: Option<usize>,
    error: Option<String>,
}

impl Case {
    fn answer_of(&self, release: Version) -> &Answer {
        // No release has the changes that are marked "unreleased".
        let precedes = |change: &str| {
            let change = Version::parse(change).or_else(|| Version::parse(&format!("{change}.0")));
            change.is_none_or(|change| release < change)
        };
        self.older.iter().find(|older| precedes(&older.before)).map_or(&self.newest, |older| &older.answer)
    }
}

fn disagreement(text: &str, options: Options, expected: &Answer) -> Option<String> {
    match hocon::parse(text, options) {
        // The real parser looked for the file and did not find it. Ours only lists what is included.
        Ok(document) if expected.error.as_deref() == Some("include") => {
            (!document.includes.iter().any(|include| include.required)).then(|| "no required include".into())
        }
        Ok(document) => {
            let tree: Value = serde_json::from_str(&document.root.to_string()).unwrap();
            (expected.value.as_ref() != Some(&tree)).then(|| format!("read {tree}"))
        }
        Err(error) => {
            let line_at = |offset: usize| 1 + text[..offset].matches('\n').count();
            let line = line_at(error.span.start());
            // These point at the comma or bracket to mend, where the real parser names the token that follows.
            let points_back = matches!(
                error.kind,
                ErrorKind::TrailingComma | ErrorKind::Unclosed | ErrorKind::UnmatchedClose
            );
            // This spans the whole value, where the real parser names its key or its last piece.
            let is_join = error.kind == ErrorKind::MixedConcatenation;
            let has_line = expected.line.is_none_or(|real| {
                line == real || points_back && line < real || is_join && real <= line_at(error.span.end())
            });
            (expected.value.is_some() || !has_line).then(|| format!("line {line}: {error}"))
        }
    }
}

/// Before 5.0.22 the real parser throws on joining a copy of an empty object. Ours reads it, and so denies nothing.
fn is_known_crash(case: &Case, release: Version) -> bool {
    case.name == "substitution/050" && case.answer_of(release).error.as_deref() == Some("crash")
}

fn assert_conforms(cases: &[Case]) {
    let mut failures = Vec::new();
    for case in cases {
        let mut trial = |release: Version, route: Route, expected: &Answer| {
            if let Some(ours) = disagreement(&case.input, Options::new(Dialect::of(release), route), expected)
            {
                let Case { name, input, .. } = case;
                failures
                    .push(format!("{name} {input:?} on {release} by {route:?}: {ours}, not {expected:?}"));
            }
        };
        let releases = RELEASES.map(|release| Version::parse(release).unwrap());
        for release in releases.into_iter().filter(|&release| !is_known_crash(case, release)) {
            trial(release, Route::File, case.answer_of(release));
        }
        let [.., newest] = releases;
        trial(newest, Route::Api, case.api.as_ref().unwrap_or(case.answer_of(newest)));
    }
    assert!(failures.is_empty(), "{} answers differ:\n{}", failures.len(), failures.join("\n"));
}

fn cases_in(lines: &str) -> Vec<Case> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn own_cases_are_read_as_the_broker_reads_them() {
    let cases = cases_in(include_str!("fixtures/hocon/conformance.jsonl"));
    assert!(cases.len() > 1000);
    assert_conforms(&cases);
}

#[test]
#[cfg_attr(not(has_upstream), ignore = "EMQX_POLICY_UPSTREAM is not set")]
fn upstream_cases_are_read_as_the_broker_reads_them() {
    let upstream = env::var_os("EMQX_POLICY_UPSTREAM").expect("EMQX_POLICY_UPSTREAM is set");
    let mut cases =
        cases_in(&fs::read_to_string(Path::new(&upstream).join("hocon/conformance.jsonl")).unwrap());
    cases.retain(|case| case.source.is_some());
    assert!(!cases.is_empty());
    assert_conforms(&cases);
}
