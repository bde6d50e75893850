//! Having a resource judged, at admission or by the command line tool.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use emqx_policy::unstable::RuleEntry;
use serde_json::{Map, Value, json};

use crate::case::Case;
use crate::review;

pub enum Host {
    Admission,
    Cli(Files),
}

/// What the command line tool gets beside the resource.
#[derive(Default)]
pub struct Files {
    pub flags: Vec<String>,
    pub context: Vec<Value>,
    /// By their names. With any, a stand-in for Helm and Kustomize prints the resource.
    pub rendered_from: Map<String, Value>,
}

impl Host {
    pub fn of(rule: &RuleEntry, case: &Case) -> Self {
        if !case.needs_file() && !rule.is_file_only {
            return Self::Admission;
        }
        let flags = case.flags.iter().cloned().chain(case.flux.then(|| "--flux".into())).collect();
        Self::Cli(Files { flags, context: case.context(), rendered_from: case.rendered_from.clone() })
    }

    /// The findings of all rules as JSON.
    pub fn findings(&self, object: &Value, old: Option<&Value>, settings: &Value) -> Vec<Value> {
        match self {
            Self::Admission => review(object, old, settings).findings.iter().map(|it| json!(it)).collect(),
            Self::Cli(files) => files.check(object, old, settings),
        }
    }
}

impl Files {
    fn check(&self, object: &Value, old: Option<&Value>, settings: &Value) -> Vec<Value> {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_emqx-policy"));
        command.current_dir(&folder).args(["check", "--format", "json"]).args(&self.flags);
        for (flag, json) in [("--settings", Some(settings)), ("--old", old)] {
            let (Some(json), name) = (json, format!("{}.json", &flag[2..])) else { continue };
            write(&name, json.to_string());
            command.args([flag, &name]);
        }
        let documents: Vec<String> =
            [object].into_iter().chain(&self.context).map(Value::to_string).collect();
        write("manifests.yaml", with_pem(documents.join("\n---\n")));
        if self.rendered_from.is_empty() {
            command.arg("manifests.yaml");
        } else {
            self.rendered_from
                .iter()
                .for_each(|(name, it)| write(name, serde_norway::to_string(it).unwrap()));
            write("Chart.yaml", String::new());
            stand_in_tools(folder.path());
            command.args(["--render", "."]).env("PATH", folder.path().join("bin"));
        }
        let output = command.output().expect("the CLI starts");
        let report: Value = serde_json::from_slice(&output.stdout).expect("a JSON report");
        report["resources"][0]["findings"]
            .as_array()
            .unwrap_or_else(|| panic!("not judged: {report}"))
            .clone()
    }
}

/// Puts real PEM where JSON text has `<a certificate>`, `<its key>`, `<another certificate>` or `<another key>`.
fn with_pem(json: String) -> String {
    static PAIRS: LazyLock<[[String; 2]; 2]> = LazyLock::new(|| {
        [(); 2].map(|()| {
            let made = rcgen::generate_simple_self_signed(["broker.example.com".into()]).unwrap();
            [made.cert.pem(), made.signing_key.serialize_pem()]
        })
    });
    let marks = ["<a certificate>", "<its key>", "<another certificate>", "<another key>"];
    marks
        .iter()
        .zip(PAIRS.as_flattened())
        .fold(json, |json, (mark, pem)| json.replace(mark, &pem.replace('\n', "\\n")))
}

/// Both tools are the shell, which takes their first argument for the name of its script.
fn stand_in_tools(folder: &Path) {
    fs::create_dir(folder.join("bin")).unwrap();
    for (tool, command) in [("helm", "template"), ("kustomize", "build")] {
        symlink("/bin/sh", folder.join("bin").join(tool)).unwrap();
        fs::write(folder.join(command), "command -p cat manifests.yaml").unwrap();
    }
}
