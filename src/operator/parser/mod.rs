//! The operator's own HOCON parser, `github.com/rory-z/go-hocon`: what it rejects, misreads and prints wrongly.
//!
//! [`tokens`], [`reader`], [`values`], [`references`] and [`print`] model the library. The rest works out what
//! follows from it under one operator release. Where the model cannot be sure, it reports nothing.

mod agreement;
mod compare;
mod consequences;
mod duration;
mod failure;
mod fault;
mod lookups;
mod print;
mod reader;
mod received;
mod references;
mod tokens;
mod tree;
mod usage;
mod values;

pub(crate) use agreement::restore_agreed;
pub(crate) use consequences::Consequences;
pub(crate) use failure::{Cause, Failure, Harm};
pub(crate) use fault::{Fault, FaultKind, Stake};
pub(crate) use received::safely_quoted;
pub(crate) use usage::Usage;

use crate::report::Span;
use failure::Stop;

/// A release of the library.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Library {
    /// v1.2.7-2, in operators 2.0 and 2.1.
    V1_2_7,
    /// v1.2.15-1, in operators 2.2.0 to 2.3.1.
    V1_2_15,
}

/// What the library makes of a text that it is asked to parse and then to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Prediction {
    /// With the keys of each object sorted.
    Prints(String),
    Rejects,
    Hangs,
    Panics,
    Unsure,
}

pub fn predict(text: &str, library: Library) -> Prediction {
    match parse(text, library).and_then(|parsed| Ok(print::printed(&parsed.root, library)?)) {
        Ok(printed) => Prediction::Prints(printed),
        Err(Stop::Unsure) => Prediction::Unsure,
        Err(Stop::Fails(failure)) => match failure.cause.harm() {
            Harm::Rejects => Prediction::Rejects,
            Harm::Hangs => Prediction::Hangs,
            Harm::Panics => Prediction::Panics,
        },
    }
}

struct Parsed<'t> {
    root: tree::Entry<'t>,
    runaway_comments: Vec<Span>,
}

fn parse(text: &str, library: Library) -> Result<Parsed<'_>, Stop> {
    let mut reader = reader::Reader::new(text, library);
    let mut root = reader.document().map_err(|stop| blame_comment(stop, &reader.runaway_comments, text))?;
    if reader.has_references && root.item.is_object() {
        references::resolve(&mut root)?;
    }
    Ok(Parsed { root, runaway_comments: reader.runaway_comments })
}

/// A comment that took a bracket with it is the real cause of whatever is rejected after it.
fn blame_comment(stop: Stop, runaway_comments: &[Span], text: &str) -> Stop {
    let took_bracket = |comment: &&Span| {
        let taken = comment.of(text).split_once('\n').unwrap_or_default().1;
        taken.matches(['{', '[']).count() != taken.matches(['}', ']']).count()
    };
    match (stop, runaway_comments.iter().find(took_bracket)) {
        (Stop::Fails(failure), Some(&comment)) if failure.cause.harm() == Harm::Rejects => {
            Cause::RunawayComment.at(comment).into()
        }
        _ => stop,
    }
}

fn is_rejected(text: &str, library: Library) -> bool {
    matches!(parse(text, library), Err(Stop::Fails(_)))
}
