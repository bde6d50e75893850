//! Makes a YAML document say something else with as few changes as possible, keeping its comments and layout.
//!
//! Each pass makes the edits that cannot get in each other's way, then reads the document again. Only a text
//! that reads as exactly what was wanted, and still has every comment, is returned.

mod annotated;
mod block;
mod collection;
mod comments;
mod page;
#[cfg(test)]
mod properties;
mod render;
mod replacement;
mod rewrite;
mod string;
mod structure;
mod surplus;
#[cfg(test)]
mod tests;
mod trail;

use serde_json::Value;

use super::yaml::{self, Node};
use crate::report::Span;
pub(super) use annotated::{Annotated, Annotations, Shape};
use page::Page;
pub(super) use render::needs_escape;
pub(super) use rewrite::{Rewrite, comment_out_document, rewrite, takes_comments};
use structure::Edits;

/// A collection takes up to three passes, however many members change: to add, to remove, and to look inside.
const MAX_PASSES: usize = 200;
/// For so many passes aliases are written out one at a time, since one may make others needless.
const PATIENT_PASSES: usize = 20;

struct Splice {
    span: Span,
    text: String,
}

impl Splice {
    fn insertion(offset: usize, text: String) -> Self {
        Self { span: Span::new(offset, offset), text }
    }
}

/// Which strings are changed line by line, in the style that they have. The others are written anew.
#[derive(Clone, Copy)]
enum Strings {
    All,
    Blocks,
    None,
}

impl Strings {
    fn keeps_style_of(self, node: &Node) -> bool {
        match self {
            Self::All => true,
            Self::Blocks => node.is_block_scalar(),
            Self::None => false,
        }
    }
}

/// `None` if no such edit was found.
pub(super) fn reconcile(document: &str, wanted: &Value) -> Option<String> {
    [Strings::All, Strings::Blocks, Strings::None]
        .into_iter()
        .find_map(|strings| attempt(document, wanted, strings))
}

fn attempt(document: &str, wanted: &Value, strings: Strings) -> Option<String> {
    let mut text = document.to_owned();
    let (mut previous, mut comments) = (None, None);
    for pass in 0..MAX_PASSES {
        let root = yaml::load(&text, Span::new(0, text.len())).ok()?;
        let (page, current) = (Page::new(&text, &root), root.to_json());
        if *comments.get_or_insert_with(|| page.comments.sorted()) != page.comments.sorted() {
            return None;
        }
        if current == *wanted {
            return Some(text);
        }
        if previous.as_ref() == Some(&current) {
            return None;
        }
        let Edits { mut splices, last_resorts } = structure::pass(&page, &root, &current, wanted, strings);
        if splices.is_empty() {
            let count = if pass < PATIENT_PASSES { 1 } else { last_resorts.len() };
            splices.extend(last_resorts.into_iter().take(count).flatten());
        }
        text = apply(&text, splices)?;
        previous = Some(current);
    }
    None
}

/// `None` if two splices overlap.
fn apply(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|splice| splice.span.start());
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for splice in splices {
        edited.push_str(text.get(copied..splice.span.start())?);
        edited.push_str(&splice.text);
        copied = splice.span.end();
    }
    Some(edited + text.get(copied..)?)
}
