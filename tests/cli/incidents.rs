//! Every reported fault in `tests/fixtures/incidents` is named, and its mend is admitted.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::{Folder, Run};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incident {
    operator_version: Option<String>,
    old_object: Option<Value>,
    object: Value,
    fixed: Value,
    expect: String,
    mentions: Vec<String>,
    #[serde(default)]
    secrets: Vec<String>,
}

impl Incident {
    fn check(&self, manifest: &Value) -> Run {
        let old = self.old_object.as_ref().map(Value::to_string);
        let mut arguments = String::from("check - --format json --settings defaults.json");
        arguments.extend(old.iter().map(|_| " --old old.json"));
        arguments
            .extend(self.operator_version.iter().map(|version| format!(" --operator-version {version}")));
        Folder::with(&[("old.json", &old.unwrap_or_default()), ("defaults.json", "{}")])
            .run_on(&arguments, manifest.to_string().as_bytes())
    }

    /// The rules whose findings have the expected severity and hold every mention.
    fn rules_that_name_it(&self, run: &Run) -> Vec<String> {
        let findings = run.findings(&["severity", "rule", "field", "key", "message", "help"]);
        let names_it = |finding: &&String| {
            finding.starts_with(&self.expect) && self.mentions.iter().all(|word| finding.contains(word))
        };
        findings
            .iter()
            .filter(names_it)
            .filter_map(|finding| finding.split(' ').nth(1))
            .map(str::to_owned)
            .collect()
    }
}

#[test]
fn each_incident_gives_one_finding_that_its_mend_removes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/incidents");
    let paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| !path.ends_with("README.md"))
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        let incident: Incident = serde_norway::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let (broken, mended) = (incident.check(&incident.object), incident.check(&incident.fixed));
        let (name, rules) = (path.display(), incident.rules_that_name_it(&broken));
        assert_eq!(
            (broken.code, rules.len()),
            (i32::from(incident.expect == "error"), 1),
            "{name}: {}",
            broken.stdout
        );
        assert!(
            !incident.secrets.iter().any(|secret| broken.stdout.contains(secret)),
            "{name}: {}",
            broken.stdout
        );
        assert_eq!(mended.code, 0, "{name}: {}", mended.stdout);
        assert!(!incident.rules_that_name_it(&mended).contains(&rules[0]), "{name}: {}", mended.stdout);
    }
}
