//! `emqx-policy explain`.

use super::diagnostic::Failure;
use super::{Status, output};
use crate::report::{Shown, text};
use crate::rules;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rule's name, as findings give it
    #[arg(value_parser = RuleName, hide_possible_values = true)]
    rule: Option<String>,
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
    match &args.rule {
        Some(name) => {
            let rule = rules::named(name).ok_or_else(|| unknown(name))?;
            output::print(|out| out.write_all(rule.page().as_bytes()))?;
        }
        None => output::print(|out| {
            for (family, rules) in rules::families() {
                writeln!(out, "{family}")?;
                let rows: Vec<_> =
                    rules.iter().map(|rule| [rule.name.into(), rule.summary().into()]).collect();
                output::table(out, &rows)?;
                writeln!(out)?;
            }
            writeln!(out, "`emqx-policy explain RULE` prints a rule's page.")
        })?,
    }
    Ok(Status::Allowed)
}

fn unknown(name: &str) -> Failure {
    let advice = match text::nearest(name, rules::all().map(|rule| rule.name)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "`emqx-policy explain` lists them".into(),
    };
    Failure::new(format!("there is no rule `{}`; {advice}", Shown::name(name)))
}
