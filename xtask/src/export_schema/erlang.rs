//! Runs `schema_dump.erl` over a release.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::dump::Dump;
use super::release::Release;

const SOURCE: &str = include_str!("schema_dump.erl");

/// A release has Erlang's compiler, but no `erlc`.
const COMPILE_AND_RUN: &str = r#"
    try
        [Source | Arguments] = init:get_plain_arguments(),
        {ok, Module, Code} = compile:file(Source, [binary, report_errors]),
        {module, Module} = code:load_binary(Module, Source, Code),
        Module:main(Arguments),
        halt(0)
    catch Class:Reason:Stack ->
        io:format(standard_error, "~ts~n", [erl_error:format_exception(Class, Reason, Stack)]),
        halt(1)
    end."#;

pub fn dump(erl: &Path, release: &Release) -> Result<Dump> {
    let scratch = tempfile::tempdir()?;
    let (source, output) = (scratch.path().join("schema_dump.erl"), scratch.path().join("dump.json"));
    fs::write(&source, SOURCE)?;

    let mut command = Command::new(erl);
    // Some defaults follow the environment or the number of CPUs, and the facts must not.
    for (name, _) in env::vars_os() {
        if ["EMQX_", "ERL_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.args(["+S", "1", "-boot", "no_dot_erlang", "-noshell", "-eval", COMPILE_AND_RUN, "-extra"]);
    command.arg(source).arg(&release.schema_module).arg(&output).args(&release.code);
    command.env("ERL_CRASH_DUMP_SECONDS", "0").stdin(Stdio::null());
    let result = command
        .output()
        .with_context(|| format!("cannot run {}: name an Erlang that runs here with --erl", erl.display()))?;
    ensure!(
        result.status.success(),
        "{} could not read the schema from {}:\n{}",
        erl.display(),
        release.schema_module,
        String::from_utf8_lossy(&[result.stdout, result.stderr].concat()).trim_end()
    );
    let text =
        fs::read(output).with_context(|| format!("{} wrote no schema: is it Erlang?", erl.display()))?;
    serde_json::from_slice(&text).context("the schema has a form that this tool does not know")
}
