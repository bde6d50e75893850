//! `emqx-policy explain`.

use super::diagnostic::Failure;
use super::{Status, options, output};
use crate::broker::guide::{Facts, Guide};
use crate::broker::{Broker, variable_name, variable_path};
use crate::hocon::Cursor;
use crate::report::{Shown, text};
use crate::rules;
use crate::settings::{Edition, Releases};

const EXAMPLES: &str = "\
Examples:
  emqx-policy explain unknown-field
  emqx-policy explain mqtt.max_inflight --broker-version 5.8.9
  emqx-policy explain EMQX_LISTENERS__TCP__DEFAULT__BIND";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A rule's name, a key of the config, or an EMQX_* variable
    #[arg(value_name = "RULE|KEY", value_parser = RuleName, hide_possible_values = true)]
    name: Option<String>,
    /// The release of EMQX whose key is meant [default: the newest that is known]
    #[arg(long, value_name = "VERSION", value_parser = options::broker_version)]
    broker_version: Option<Releases>,
    /// Its edition, before 5.9 [default: ee]
    #[arg(long, value_name = "ce|ee", value_parser = options::edition)]
    broker_edition: Option<Edition>,
}

/// Takes any word, so that a wrong one gets a short answer, and offers the rules' names to completion scripts.
#[derive(Clone)]
struct RuleName;

impl clap::builder::TypedValueParser for RuleName {
    type Value = String;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        word: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        Ok(word.to_string_lossy().into_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = clap::builder::PossibleValue> + '_>> {
        Some(Box::new(rules::all().map(|rule| rule.name.into())))
    }
}

pub(super) fn run(args: &Args) -> Result<Status, Failure> {
    match &args.name {
        Some(name) if let Some(rule) = rules::named(name) => {
            output::print(|out| out.write_all(rule.page().as_bytes()))?
        }
        Some(name) => explain_key(name, args)?,
        None => output::print(|out| {
            for (family, rules) in rules::families() {
                writeln!(out, "{family}")?;
                let rows: Vec<_> =
                    rules.iter().map(|rule| [rule.name.into(), rule.summary().into()]).collect();
                output::table(out, &rows)?;
                writeln!(out)?;
            }
            writeln!(
                out,
                "`emqx-policy explain RULE` prints a rule's page, and `explain KEY` the facts of a config key."
            )
        })?,
    }
    Ok(Status::Allowed)
}

fn explain_key(name: &str, args: &Args) -> Result<(), Failure> {
    let edition = args.broker_edition.or(Some(Edition::Enterprise));
    let guide = Guide::of(&Broker::stated(args.broker_version.unwrap_or(Releases::ALL), edition));
    let (path, spell): (_, fn(&[String]) -> String) = match variable_path(name) {
        Some(path) => (path, variable_name),
        None => (
            name.trim_end_matches('.').split('.').map(|step| step.trim_matches('"').into()).collect(),
            |path| path.join("."),
        ),
    };
    let cursor = Cursor::new(path, false);
    let Some(Facts { key, rows, keys }) = Facts::of_script_variable(name).or_else(|| guide.facts(&cursor))
    else {
        let of_rule =
            text::nearest(name, rules::all().map(|rule| rule.name)).map(|it| format!("did you mean `{it}`?"));
        let (what, advice) = match name.contains('-') && !name.contains('.') {
            true => ("rule", of_rule),
            false => ("rule or setting", guide.advice(&cursor.path, spell).or(of_rule)),
        };
        let advice = advice.unwrap_or("`emqx-policy explain` lists the rules".into());
        return Err(Failure::new(format!("there is no {what} `{}`; {advice}", Shown::name(name))));
    };
    output::print(|out| {
        writeln!(out, "{}", output::harmless(&key))?;
        output::table(out, &rows.into_iter().map(|(label, text)| [label.into(), text]).collect::<Vec<_>>())?;
        if !keys.is_empty() {
            writeln!(out, "\nKeys")?;
        }
        output::table(out, &keys.into_iter().map(|key| [key.name, key.takes]).collect::<Vec<_>>())
    })
}
