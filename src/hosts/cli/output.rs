//! Writing to the terminal, a pipe or a CI log.

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};

use super::diagnostic::Failure;
use crate::report::text;

/// Writes to standard output. A reader that stops early, as `head` does, changes nothing about the verdict.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let choice = if has_colour(&io::stdout()) { ColorChoice::Always } else { ColorChoice::AlwaysAnsi };
    let mut out = BufWriter::with_capacity(1 << 16, AutoStream::new(io::stdout().lock(), choice));
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Writes a line to standard error, which has nowhere to report its own failure.
pub(super) fn note(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// Only on a terminal, and not under `NO_COLOR`.
pub(super) fn has_colour(stream: &impl anstream::stream::RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// Source lines may hold passwords, so they stay out of logs unless they are asked for.
pub(super) fn shows_source(is_asked_for: bool) -> bool {
    is_asked_for || io::stdout().is_terminal()
}

/// Text from a manifest or a file name, in a form that neither a terminal nor a CI runner obeys.
pub(super) fn harmless(words: &str) -> Cow<'_, str> {
    const LONGEST: usize = 4096;
    let line = text::one_line(words, LONGEST);
    // GitHub and Azure obey these anywhere in a line.
    if line.contains("##[") || line.contains("##vso[") { line.replace("##", "#\\u{23}").into() } else { line }
}

/// The same for a line of a file, whose characters keep their columns.
pub(super) fn harmless_source(line: &str) -> String {
    let is_unsafe = |character| text::is_unprintable(character) && character != '\t';
    let (content, ending) = line.strip_suffix('\r').map_or((line, ""), |content| (content, "\r"));
    content.replace(is_unsafe, "\u{FFFD}").replace("##[", "# [").replace("##vso[", "# vso[") + ending
}

/// "1 error", "2 errors".
pub(super) fn counted(count: usize, noun: &str) -> String {
    let ending = match (count, noun.ends_with('x')) {
        (1, _) => "",
        (_, true) => "es",
        (_, false) => "s",
    };
    format!("{count} {noun}{ending}")
}

/// Rows in columns, each line indented.
pub(super) fn table<const COLUMNS: usize>(out: &mut dyn Write, rows: &[[String; COLUMNS]]) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or_default();
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    rows.iter().try_for_each(|row| {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        writeln!(out, "{}", harmless(line.trim_end()))
    })
}
