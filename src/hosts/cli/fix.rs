//! `emqx-policy fix`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Status;
use super::diagnostic::{Diagnostic, Failure};
use super::diff::diff;
use super::input::{File, Paths, is_standard_input};
use super::options::JudgingArgs;
use super::outcomes;
use super::output::{self, counted, inert};
use crate::manifest::{Checker, Fixed, Problem, Source};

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

struct Outcome {
    file: String,
    fixed: Fixed,
    /// What goes to standard output.
    printed: Vec<u8>,
    /// The resources that are still denied in the file as it is left.
    denied: usize,
}

pub(super) fn run(args: &Args) -> Result<Status, Failure> {
    let checker = args.judging.checker(&args.inputs, args.old.as_deref())?;
    let outcomes = args.inputs.map(|file| fix_file(file, &checker, args));
    output::print(|out| outcomes.iter().try_for_each(|outcome| out.write_all(&outcome.printed)))?;
    for Outcome { file, fixed, .. } in &outcomes {
        for made in &fixed.fixes {
            let said = format!("{file}: {}, {}: {}", made.resource, made.fix.field, made.fix.summary);
            output::note(&format!("fix[{}]: {}", made.fix.rule, inert(&said)));
        }
        fixed.problems.iter().for_each(|problem| Diagnostic::of_problem(file, problem).report());
    }
    let total = |part: fn(&Outcome) -> usize| outcomes.iter().map(part).sum::<usize>();
    let (fixes, denied) = (total(|outcome| outcome.fixed.fixes.len()), total(|outcome| outcome.denied));
    outcomes::note_if_none(total(|outcome| outcome.fixed.resources), outcomes.len());
    output::note(&match (fixes, args.write) {
        (0, _) => "Nothing to fix.".to_owned(),
        (_, true) => format!("Made {}.", counted(fixes, "fix")),
        (_, false) => format!("Found {}; run with --write to change the files.", counted(fixes, "fix")),
    });
    if denied > 0 && (args.write || fixes == 0) {
        output::note(&format!(
            "{} would still be denied; `emqx-policy check` says why.",
            counted(denied, "resource")
        ));
    }
    Ok(match (total(|outcome| outcome.fixed.problems.len()), denied) {
        (0, 0) => Status::Allowed,
        (0, _) => Status::Denied,
        _ => Status::Unreadable,
    })
}

fn fix_file(file: File, checker: &Checker, args: &Args) -> Outcome {
    let mut outcome = Outcome { file: file.name, fixed: Fixed::default(), printed: Vec::new(), denied: 0 };
    let (original, encoding) = match file.content {
        Ok(content) => content,
        Err(problem) => {
            outcome.fixed.problems.push(problem);
            return outcome;
        }
    };
    let mut fixed = checker.fix(&Source::new(&original));
    let stored = || {
        encoding
            .encode(&fixed.text)
            .ok_or_else(|| io::Error::other("it holds bytes that are not valid UTF-8, which would be lost"))
    };
    let written = if !args.write {
        outcome.printed =
            diff(&outcome.file, &original, &fixed.text, output::shows_source(args.show_source)).into();
        Ok(false)
    } else if is_standard_input(&file.path) {
        stored().map(|bytes| outcome.printed = bytes).map(|()| true)
    } else if fixed.fixes.is_empty() {
        Ok(false)
    } else {
        stored().and_then(|bytes| replace(&file.path, &bytes)).map(|()| true)
    };
    outcome.denied = count_denied(checker, if matches!(written, Ok(true)) { &fixed.text } else { &original });
    if let Err(error) = written {
        fixed.fixes.clear();
        fixed.problems.push(Problem::new(
            format!("cannot write the file: {error}"),
            "it is unchanged; mend that, or make the fixes by hand",
        ));
    }
    Outcome { fixed, ..outcome }
}

fn count_denied(checker: &Checker, text: &str) -> usize {
    let source = Source::new(text);
    let documents = source.documents().into_iter().filter_map(|span| source.read(span).ok());
    documents
        .map(|document| {
            document.resources().iter().filter(|resource| !checker.check(&source, resource).allowed).count()
        })
        .sum()
}

/// Replaces a file in one step, so that a crash or a full disk leaves the old one whole. A link stays a link.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only, or not a regular file"));
    }
    let mut replacement = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    replacement.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root, as in a container, needs to.
        let _ = fchown(replacement.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    replacement.as_file().set_permissions(metadata.permissions())?;
    replacement.as_file().sync_all()?;
    replacement.persist(&path)?;
    Ok(())
}
