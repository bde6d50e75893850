//! The pages in `docs/rules` are those in the source, and their examples are true.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use emqx_policy::unstable::{RuleEntry, rule_entries};
use serde_json::{Value, json};

use crate::case::{api_version, padded};
use crate::host::{Files, Host};
use crate::{Checked, ensure, rules, settings_for};

/// The findings for the YAML under a heading, which is written as `index` tells the reader.
fn judge_example(rule: &RuleEntry, heading: &str) -> Option<Vec<Value>> {
    let (_, section) = rule.page.split_once(&format!("\n## {heading}\n"))?;
    let (yaml, _) = section.split_once("```yaml\n")?.1.split_once("```")?;
    let settings = yaml.lines().find_map(|line| line.strip_prefix("# settings: ")).unwrap_or("{}");
    let (mut revisions, mut files) = (Vec::<Value>::new(), Files::default());
    for document in yaml.split("\n---\n") {
        let written: Value =
            serde_norway::from_str(document).unwrap_or_else(|error| panic!("{error}:\n{document}"));
        if let Some(name) = document.lines().next()?.strip_prefix("# ").filter(|it| it.ends_with(".yaml")) {
            files.rendered_from.insert(name.into(), written);
            continue;
        }
        let kind = written["kind"].as_str().unwrap_or("EMQX");
        let mut object =
            json!({"apiVersion": api_version(kind), "kind": kind, "metadata": {"name": "broker"}});
        json_patch::merge(&mut object, &written);
        let is_neighbour = revisions.first().is_some_and(|first| first["kind"] != kind);
        if is_neighbour { &mut files.context } else { &mut revisions }.push(padded(object));
    }
    files.flags.extend(rule.page.contains("\n# with --flux\n").then(|| "--flux".into()));
    let host = if rule.page.contains("\n# admission only\n") { Host::Admission } else { Host::Cli(files) };
    let (object, old) = (revisions.pop()?, revisions.pop());
    Some(host.findings(&object, old.as_ref(), &settings_for(rule, serde_norway::from_str(settings).ok()?)))
}

fn check_examples(rule: &RuleEntry) -> Checked {
    let judged = |heading| judge_example(rule, heading).ok_or(format!("no example under `## {heading}`"));
    let (bad, good) = (judged("Bad")?, judged("Good")?);
    ensure(bad.iter().any(|finding| finding["rule"] == rule.name), || {
        format!("the bad example gives {bad:?}")
    })?;
    let is_other_error = |finding: &Value| finding["rule"] != rule.name && finding["severity"] == "error";
    ensure(!bad.iter().any(is_other_error), || format!("the bad example has a second fault: {bad:?}"))?;
    let is_clean = good.iter().all(|finding| finding["rule"] != rule.name && finding["severity"] != "error");
    ensure(is_clean, || format!("the good example gives {good:?}"))
}

#[test]
fn bad_examples_fire_and_good_ones_are_admitted() {
    let failures: Vec<String> = rules()
        .iter()
        .filter_map(|rule| check_examples(rule).err().map(|why| format!("{}: {why}", rule.name)))
        .collect();
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n"));
}

fn index(rules: &[RuleEntry]) -> String {
    let mut index = String::from(
        "# Rules\n\nThese pages are made from the rules' source by `make docs`; `emqx-policy explain RULE` prints them too.\n\n\
         Examples leave out `apiVersion: apps.emqx.io/v2beta1`, `kind: EMQX` and the name. A `# settings:` line gives the\n\
         settings that an example is judged under. Of two documents of one kind, the first is stored and the second is its\n\
         update. A document of another kind is in the same input. One under a file's name is what the rest was rendered from.\n",
    );
    for family in rules.chunk_by(|a, b| a.family == b.family) {
        write!(index, "\n## {}\n\n| Rule | Finds |\n| --- | --- |\n", family[0].family).unwrap();
        for RuleEntry { name, summary, .. } in family {
            writeln!(index, "| [{name}]({name}.md) | {summary} |").unwrap();
        }
    }
    index
}

/// `make docs` runs this with `UPDATE_DOCS` set, which writes the pages first.
#[test]
fn pages_are_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules");
    let rules = rule_entries();
    let mut wanted: BTreeMap<_, _> =
        rules.iter().map(|rule| (folder.join(format!("{}.md", rule.name)), rule.page.clone())).collect();
    wanted.insert(folder.join("README.md"), index(&rules));
    let present = || fs::read_dir(&folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::create_dir_all(&folder).unwrap();
        present().for_each(|path| fs::remove_file(path).unwrap());
        wanted.iter().for_each(|(path, page)| fs::write(path, page).unwrap());
    }
    let is_stale = |path: &_| fs::read_to_string(path).ok().as_ref() != wanted.get(path);
    let stale: Vec<_> = wanted.keys().cloned().chain(present()).filter(is_stale).collect();
    assert!(stale.is_empty(), "run `make docs`; these pages are stale: {stale:#?}");
}
