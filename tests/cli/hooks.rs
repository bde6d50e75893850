//! The GitHub Action's script and the pre-commit hook, as their files call the tool.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::Value;

use crate::context::{TAKES_TUNING, tuning};
use crate::{Folder, emqx};

fn document(path: &str) -> Value {
    serde_norway::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// The exit status of the Action's last step, and its annotations. Inputs that are not given have their defaults.
fn action(folder: &Folder, given: &[(&str, &str)]) -> (i32, String) {
    let (action, temp) = (document("action.yml"), tempfile::tempdir().unwrap());
    fs::create_dir_all(temp.path().join("emqx-policy/bin")).unwrap();
    symlink(env!("CARGO_BIN_EXE_emqx-policy"), temp.path().join("emqx-policy/bin/emqx-policy")).unwrap();
    let mut command = Command::new(fs::canonicalize("scripts/action.sh").unwrap());
    let step = action["runs"]["steps"].as_array().unwrap().last().unwrap();
    for (variable, expression) in step["env"].as_object().unwrap() {
        let input = expression.as_str().unwrap().trim_start_matches("${{ inputs.").trim_end_matches(" }}");
        let value = given.iter().find(|(name, _)| *name == input).map(|(_, value)| *value);
        command.env(variable, value.or(action["inputs"][input]["default"].as_str()).unwrap());
    }
    let output =
        command.arg("check").env("RUNNER_TEMP", temp.path()).current_dir(&folder.0).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn each_input_of_the_action_is_off_until_it_is_given() {
    let folder = Folder::with(&[("emqx.yaml", &emqx(TAKES_TUNING)), ("empty/notes.yaml", "a: 1")]);
    assert_eq!(action(&folder, &[]).0, 0);
    assert_eq!(action(&folder, &[("self-contained", "true")]).0, 1);
    assert_eq!(action(&folder, &[("paths", "empty")]).0, 0);
    assert_eq!(action(&folder, &[("paths", "empty"), ("require-resources", "true")]).0, 2);
    let (code, said) = action(&folder, &[("render", "true"), ("values", "a.yaml\nb.yaml")]);
    assert!(code == 2 && said.contains("--values is for a Helm chart"), "{said}");
}

#[test]
fn the_action_and_the_hook_read_neighbours() {
    let folder = Folder::with(&[("emqx.yaml", &emqx(TAKES_TUNING)), ("tuning.yaml", &tuning("many"))]);
    assert_eq!(action(&folder, &[]).0, 1);
    let hooks = document(".pre-commit-hooks.yaml");
    let entry = hooks[0]["entry"].as_str().unwrap().trim_start_matches("emqx-policy ");
    for changed in ["emqx.yaml", "tuning.yaml"] {
        assert_eq!(folder.run(&format!("{entry} {changed}")).code, 1, "{changed}");
    }
}
