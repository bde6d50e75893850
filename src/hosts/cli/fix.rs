//! `emqx-policy fix`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Status;
use super::diagnostic::{Diagnostic, Failure};
use super::diff::diff;
use super::input::{File, Paths, is_standard_input};
use super::notices::{self, Notice};
use super::options::JudgingArgs;
use super::output::{self, counted, harmless};
use super::replace::replace;
use crate::manifest::encoding::Encoding;
use crate::manifest::{Checker, Fixed, Problem, Source};
use crate::report::say;

const EXAMPLES: &str = "\
Examples:
  emqx-policy fix deploy/
  emqx-policy fix deploy/ --write
  emqx-policy fix - --write < emqx.yaml > fixed.yaml

The exit status is that of `check` on the files as they are afterwards.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    inputs: Paths,
    /// Change the files; standard input is written to standard output
    #[arg(long)]
    write: bool,
    /// Fix as updates of the resources in this file or folder, leaving out what is safe only for new ones
    #[arg(long, value_name = "PATH")]
    old: Option<PathBuf>,
    /// Show changed lines that may hold passwords even when not on a terminal
    #[arg(long)]
    show_source: bool,
    #[command(flatten)]
    judging: JudgingArgs,
}

#[derive(Default)]
struct FixedFile {
    file: String,
    is_patch: bool,
    /// Without its text.
    fixed: Fixed,
    diff: String,
    /// The resources that are still denied in the file as it is left.
    denied: usize,
}

pub(super) fn run(args: &Args) -> Result<Status, Failure> {
    let checker = args.judging.checker(&args.inputs, args.old.as_deref())?;
    let files = args.inputs.map(|file| fix_file(file, &checker, args));
    output::print(|out| files.iter().try_for_each(|result| out.write_all(result.diff.as_bytes())))?;
    for FixedFile { file, is_patch, fixed, .. } in &files {
        if *is_patch {
            output::note(&Notice::of_patch(file).line());
        }
        for (resource, unchecked) in &fixed.unchecked {
            Notice::of_resource(file, resource, *unchecked).inspect(|notice| output::note(&notice.line()));
        }
        for made in &fixed.fixes {
            let said = format!("{file}: {}, {}: {}", made.resource, made.fix.field, made.fix.summary);
            output::note(&format!("fix[{}]: {}", made.fix.rule, harmless(&said)));
        }
        fixed.problems.iter().for_each(|problem| Diagnostic::of_problem(file, problem).report());
    }
    let total = |part: fn(&FixedFile) -> usize| files.iter().map(part).sum::<usize>();
    let (fixes, denied) = (total(|file| file.fixed.fixes.len()), total(|file| file.denied));
    let (unwritten, problems) = (total(|file| file.fixed.unwritten), total(|file| file.fixed.problems.len()));
    if total(|file| file.fixed.resources) == 0 {
        output::note(&format!("warning: {}", notices::nothing_judged(0, files.len())));
    }
    match (fixes, unwritten) {
        (0, 0) if problems > 0 => {
            output::note("No fix was made, and not everything could be read or written.")
        }
        (0, 0) if denied > 0 => output::note("No fix can be made automatically."),
        (0, 0) => output::note("Nothing to fix."),
        (0, _) => {}
        _ if args.write => output::note(&format!("Made {}.", counted(fixes, "fix"))),
        _ => output::note(&format!("Found {}; run with --write to change the files.", counted(fixes, "fix"))),
    }
    if unwritten > 0 {
        output::note(&format!("{} could not be written.", counted(unwritten, "fix")));
    }
    if denied > 0 && (args.write || fixes == 0) {
        output::note(&format!(
            "{} would still be denied; `emqx-policy check` says why.",
            counted(denied, "resource")
        ));
    }
    Ok(match (problems, denied) {
        (0, 0) => Status::Allowed,
        (0, _) => Status::Denied,
        _ => Status::Unreadable,
    })
}

fn fix_file(file: File, checker: &Checker, args: &Args) -> FixedFile {
    let mut result = FixedFile { file: file.name.clone(), ..FixedFile::default() };
    let (original, encoding) = match &file.content {
        Ok(content) => content,
        Err(problem) => {
            result.fixed.problems.push(problem.clone());
            return result;
        }
    };
    let mut fixed = checker.fix(&file.source(original));
    let text = std::mem::take(&mut fixed.text);
    let mut as_left = original;
    if !args.write {
        result.diff = diff(&file.name, original, &text, output::shows_source(args.show_source));
    } else if !fixed.fixes.is_empty() || is_standard_input(&file.path) {
        match write(&file, &text, *encoding) {
            Ok(()) => as_left = &text,
            Err(problem) => {
                fixed.unwritten += std::mem::take(&mut fixed.fixes).len();
                fixed.problems.push(problem);
            }
        }
    }
    FixedFile {
        is_patch: file.is_our_patch(fixed.resources),
        denied: count_denied(checker, &file.source(as_left)),
        fixed,
        ..result
    }
}

fn write(file: &File, text: &str, encoding: Encoding) -> Result<(), Problem> {
    let lossy = || io::Error::other("it holds bytes that are not valid UTF-8, which would be lost");
    let bytes = encoding.encode(text).ok_or_else(lossy);
    if is_standard_input(&file.path) {
        // Unlike a report, a manifest is of no use to a reader that stops early.
        let mut out = io::stdout().lock();
        bytes.and_then(|bytes| out.write_all(&bytes)).and_then(|()| out.flush()).map_err(|error| {
            Problem::new(say!("cannot write the output: {}", error), "do not use what was written of it")
        })
    } else {
        bytes.and_then(|bytes| replace(&file.path, &bytes)).map_err(|error| {
            let help = "it is unchanged; mend that, or make the fixes by hand";
            Problem::new(say!("cannot write the file: {}", error), help)
        })
    }
}

fn count_denied(checker: &Checker, source: &Source) -> usize {
    let in_document = |span| {
        source.fold_parts(span, usize::default, |denied, part| {
            *denied +=
                part.resources().iter().filter(|resource| !checker.check(source, resource).allowed).count();
        })
    };
    source.documents().into_iter().flat_map(in_document).sum()
}
