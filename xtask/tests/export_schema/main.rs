//! Runs `export-schema` on a tiny release, and `add-release` on what it writes.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};
use tempfile::TempDir;

const VARIABLES: &str = r#"
REL_VSN="6.2.9"
ERTS_VSN="16.0"
SCHEMA_MOD="emqx_schema"
IS_ENTERPRISE="yes"
## updated vars here
REL_VSN="6.3.0-rc.1"
"#;

const ROWS: &str = "
[(roots)]
listeners ee convert[schema:is_short](map(union[schema:listener](enum(off)|convert[schema:root_converter#](@schema:tcp)|@schema:quic)))
node ee @schema:node
stomp ee convert[schema:root_converter#](@schema:tcp) optional

[schema:node]
cookie ee validate[schema:fields#](validate[schema:is_short](string)) required
log ee boolean
motto ee convert[schema:tidy](string)
old ee deprecated
pool ee integer(1..)
role,db_role ee enum(core|replicant)

[schema:quic]
versions ee array(integer(1..2))

[schema:tcp]
colour ee convert[schema:to_colour](integer(0..255))
headers ee string_object
idle ee duration_s(0..60)
limit ee union(enum(infinity|none)|integer(1..9))
next ee convert[schema:root_converter#](@schema:tcp)
pair ee any
steps ee array(union(enum(infinity)|integer))
";

macro_rules! trials {
    ($($test:ident),*) => {
        [$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*]
    };
}

fn main() -> ExitCode {
    let lacks_erlang = ["erl", "erlc"].iter().any(|program| which::which(program).is_err());
    let with_erlang = trials![
        the_facts_become_rows_of_the_tables,
        the_facts_name_the_build_and_hold_its_defaults,
        a_missing_schema_module_is_named
    ];
    let without = trials![another_folder_is_refused, a_missing_erl_is_named, two_versions_are_refused];
    let trials = with_erlang.into_iter().map(|trial| trial.with_ignored_flag(lacks_erlang)).chain(without);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

struct Release(TempDir);

impl Release {
    /// A release's folder, with neither code nor Erlang.
    fn empty() -> Self {
        let release = Self(TempDir::new().unwrap());
        release.write("releases/emqx_vars", VARIABLES);
        release.write("lib/emqx-6.3.0/ebin/emqx.app", "{application, emqx, [{env, [{gateways, [stomp]}]}]}.");
        release
    }

    fn with_schema() -> Self {
        let release = Self::empty();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/export_schema/emqx_schema.erl");
        let code = release.path("lib/emqx-6.3.0/ebin");
        succeeds(Command::new("erlc").args(["-Werror", "-o"]).arg(code).arg(source).output().unwrap());
        release
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn xtask(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.current_dir(&self.0).args(arguments).env("EMQX_LOG", "on").output().unwrap()
    }

    fn export(&self, flags: &[&str]) -> Output {
        self.xtask(&[&["export-schema", ".", "--output", "facts.json"], flags].concat())
    }

    fn assert_refused(&self, flags: &[&str], message: &str) {
        let output = self.export(flags);
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && error.contains(message), "{error}");
        assert!(!self.path("facts.json").exists() && !self.path("erl_crash.dump").exists());
    }
}

fn succeeds(output: Output) {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

fn the_facts_become_rows_of_the_tables() {
    let release = Release::with_schema();
    fs::create_dir_all(release.path("erts-16.0/bin")).unwrap();
    symlink(which::which("erl").unwrap(), release.path("erts-16.0/bin/erl")).unwrap();
    succeeds(release.export(&[]));

    release.write("tables/builds.txt", "");
    release.write("tables/schema.txt", "");
    release.write("tables/defaults.txt", "");
    succeeds(release.xtask(&["add-release", "facts.json", "--data", "tables"]));
    let table = fs::read_to_string(release.path("tables/schema.txt")).unwrap();
    assert!(table.ends_with(ROWS), "{table}");
}

fn the_facts_name_the_build_and_hold_its_defaults() {
    let release = Release::with_schema();
    succeeds(release.export(&["--erl", "erl", "--commit", "abc123"]));
    let facts: Value = serde_json::from_slice(&fs::read(release.path("facts.json")).unwrap()).unwrap();
    let build = ["version", "edition", "tag", "commit"].map(|key| facts[key].as_str().unwrap());
    assert_eq!(build, ["6.3.0", "ee", "6.3.0-rc.1", "abc123"]);

    let fields =
        facts["structs"].as_object().unwrap().values().flat_map(|it| it["fields"].as_array().unwrap());
    let defaults: Value =
        fields.filter_map(|it| Some((it["name"].as_str()?, it.get("default")?.clone()))).collect();
    let expected = json!({
        "motto": "\"é\"\n", "role": "core", "idle": "15s", "steps": [100, 10],
        "headers": {"accept": "*/*"}, "pair": "<built-in>",
        // Neither this machine's CPUs nor its EMQX_LOG may show.
        "pool": 4, "log": false,
    });
    assert_eq!(defaults, expected);
}

fn a_missing_schema_module_is_named() {
    Release::empty().assert_refused(&["--erl", "erl"], "undefined function emqx_schema:roots/0");
}

fn another_folder_is_refused() {
    Release(TempDir::new().unwrap()).assert_refused(&[], "is not an installed EMQX");
}

fn a_missing_erl_is_named() {
    Release::empty().assert_refused(&[], "erts-16.0/bin/erl: name an Erlang that runs here with --erl");
}

fn two_versions_are_refused() {
    let release = Release::empty();
    release.write("lib/emqx-6.2.9/ebin/emqx.app", "");
    release.assert_refused(&[], "two versions of emqx");
}
