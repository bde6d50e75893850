//! From the parser's events to a tree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use saphyr_parser::{Event, Parser, StrInput, Tag};
use serde_json::Value;

use super::error::{Cause, Error};
use super::input::{Input, end_of_quoted, next_token};
use super::{Entry, Kind, Layout, Mapping, Node, ScalarStyle, resolve};
use crate::manifest::lines;
use crate::report::Span;

pub(super) const MAX_DEPTH: usize = 100;
/// The most that aliases may add to a document.
pub(super) const MAX_ALIASED_BYTES: usize = 8 << 20;
/// Each round of indenting parses the document again.
const MAX_INDENTING_ROUNDS: usize = 200;

/// Reads one of the file's [`documents`](super::documents). Spans are offsets in the file.
pub(crate) fn load(file: &str, document: Span) -> Result<Node, Error> {
    if let Some(index) = document.of(file).find('\0') {
        return Err(Error { offset: document.start() + index, cause: Cause::NotText });
    }
    let mut padded_lines = BTreeSet::new();
    let mut first_error = None;
    let mut rounds = 0;
    loop {
        let error = match Loader::read(file, &Input::new(file, document, &padded_lines)) {
            Ok(root) => return Ok(root),
            Err(error) => error,
        };
        let padded_before = padded_lines.len();
        padded_lines.extend(lines_to_indent(file, document, &error));
        // If indenting does not help, a quote or bracket was left open, and the first error is nearest to it.
        let error = first_error.take().unwrap_or(error);
        rounds += 1;
        if padded_lines.len() == padded_before || rounds > MAX_INDENTING_ROUNDS {
            return Err(error.explained(file, document));
        }
        first_error = Some(error);
    }
}

fn lines_to_indent(file: &str, document: Span, error: &Error) -> Vec<usize> {
    match &error.cause {
        Cause::Syntax(cause) if cause == "invalid indentation in quoted scalar" => {
            let end = end_of_quoted(file, error.offset).unwrap_or(error.offset).min(document.end());
            let breaks = Span::new(error.offset, end).of(file).match_indices('\n');
            breaks.map(|(index, _)| error.offset + index + 1).collect()
        }
        Cause::Syntax(cause) if cause.starts_with("invalid indentation") => {
            vec![lines::start(file, error.offset)]
        }
        _ => Vec::new(),
    }
}

/// What an alias repeats, and how much that is.
struct Anchored {
    node: Arc<Node>,
    bytes: usize,
    height: usize,
}

struct Loader<'t> {
    file: &'t str,
    input: &'t Input<'t>,
    parser: Parser<'t, StrInput<'t>>,
    anchors: BTreeMap<usize, Anchored>,
    aliased_bytes: usize,
    /// The greatest depth reached within the node that is being read.
    deepest: usize,
}

type Step<'t> = (Event<'t>, Span);

impl<'t> Loader<'t> {
    fn read(file: &'t str, input: &'t Input<'t>) -> Result<Node, Error> {
        let parser = Parser::new_from_str(&input.text);
        let mut loader = Self { file, input, parser, anchors: BTreeMap::new(), aliased_bytes: 0, deepest: 0 };
        let mut step = loader.next()?;
        while matches!(step.0, Event::StreamStart | Event::DocumentStart(_)) {
            step = loader.next()?;
        }
        let root = loader.node(step, 0)?;
        loop {
            match loader.next()? {
                (Event::DocumentEnd, _) => {}
                (Event::StreamEnd, _) => return Ok(root),
                (_, span) => return Err(Cause::TextAfterDocument.at(span)),
            }
        }
    }

    fn next(&mut self) -> Result<Step<'t>, Error> {
        match self.parser.next() {
            Some(Ok((event, span))) => {
                Ok((event, Span::new(self.input.offset(span.start), self.input.offset(span.end))))
            }
            Some(Err(error)) => Err(Error {
                offset: self.input.offset(*error.marker()),
                cause: Cause::Syntax(error.info().into()),
            }),
            None => Ok((Event::StreamEnd, Span::default())),
        }
    }

    fn node(&mut self, (event, span): Step<'t>, depth: usize) -> Result<Node, Error> {
        if depth > MAX_DEPTH {
            return Err(Cause::TooDeep.at(span));
        }
        let span = self.without_properties(span);
        let (deepest_outside, aliased_before) =
            (std::mem::replace(&mut self.deepest, depth), self.aliased_bytes);
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let kind = Kind::Scalar(scalar_value(&text, style, tag.as_deref()), style);
                (Node { span: self.scalar_span(span, style, &text), kind }, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.sequence(span, depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.mapping(span, depth)?, anchor),
            Event::Alias(anchor) => (self.alias(anchor, span, depth)?, 0),
            _ => (Node { span, kind: Kind::Scalar(Value::Null, ScalarStyle::Plain) }, 0),
        };
        if anchor != 0 {
            let bytes = 1 + node.span.range().len() + self.aliased_bytes - aliased_before;
            self.anchors.insert(
                anchor,
                Anchored { node: Arc::new(node.clone()), bytes, height: self.deepest - depth },
            );
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(node)
    }

    /// The parser's spans begin at the node's anchor or tag.
    fn without_properties(&self, span: Span) -> Span {
        let mut rest = span.of(self.file);
        while rest.starts_with(['&', '!', '#']) {
            let is_comment = rest.starts_with('#');
            rest = rest
                .trim_start_matches(|next: char| next != '\n' && (is_comment || !next.is_whitespace()))
                .trim_start();
        }
        Span::new(span.end() - rest.len(), span.end())
    }

    /// The parser's spans run on over the blanks and comments that follow.
    fn scalar_span(&self, span: Span, style: ScalarStyle, text: &str) -> Span {
        let end = match style {
            ScalarStyle::Plain if text.is_empty() => span.start(),
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                end_of_quoted(self.file, span.start()).unwrap_or(span.end())
            }
            _ => span.start() + span.of(self.file).trim_ascii_end().len(),
        };
        Span::new(span.start(), end)
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Node, Error> {
        let anchored = self.anchors.get(&anchor).ok_or(Cause::AliasInsideItsAnchor.at(span))?;
        self.aliased_bytes += anchored.bytes;
        self.deepest = depth + anchored.height;
        if self.aliased_bytes > MAX_ALIASED_BYTES {
            return Err(Cause::TooManyAliases.at(span));
        }
        if self.deepest > MAX_DEPTH {
            return Err(Cause::TooDeep.at(span));
        }
        Ok(Node { span, kind: Kind::Alias(Arc::clone(&anchored.node)) })
    }

    fn sequence(&mut self, opening: Span, depth: usize) -> Result<Node, Error> {
        let mut items: Vec<Node> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::StreamEnd, closing) => {
                    let (span, layout) = self.extent(opening, items.last(), closing, '[');
                    return Ok(Node { span, kind: Kind::Sequence(items, layout) });
                }
                step => items.push(self.node(step, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, opening: Span, depth: usize) -> Result<Node, Error> {
        let mut entries: Vec<Entry> = Vec::new();
        loop {
            match self.next()? {
                (Event::MappingEnd | Event::StreamEnd, closing) => {
                    let (span, layout) =
                        self.extent(opening, entries.last().map(|last| &last.value), closing, '{');
                    return Ok(Node { span, kind: Kind::Mapping(Mapping::new(entries), layout) });
                }
                step => entries.push(self.entry(step, depth + 1)?),
            }
        }
    }

    fn entry(&mut self, first: Step<'t>, depth: usize) -> Result<Entry, Error> {
        let Node { span: key_span, kind } = self.node(first, depth)?;
        let key = key_text(kind).ok_or(Cause::KeyIsCollection.at(key_span))?;
        let step = self.next()?;
        let mut value = self.node(step, depth)?;
        if value.span.range().is_empty() {
            // The parser puts a missing value wherever it noticed; its place is after the colon.
            let rest = self.file.get(key_span.end()..).unwrap_or_default();
            let after_colon = rest.trim_start_matches([' ', '\t']).strip_prefix(':').unwrap_or(rest);
            let place = self.file.len() - after_colon.len();
            value.span = Span::new(place, place);
        }
        let entry = Entry { key, key_span, value };
        if entry.is_merge() && entry.merged().iter().any(|node| node.mapping().is_none()) {
            return Err(Cause::MergeOfOtherThanMappings.at(key_span));
        }
        Ok(entry)
    }

    fn extent(&self, opening: Span, last: Option<&Node>, closing: Span, bracket: char) -> (Span, Layout) {
        // The parser ends a mapping at its trailing comma, if it has one.
        let has_comma = closing.of(self.file).starts_with(',');
        let last_at = if has_comma { next_token(self.file, closing.start() + 1) } else { closing.start() };
        let is_closed = Span::new(last_at, last_at + 1).of(self.file).starts_with([']', '}']);
        if opening.of(self.file).starts_with(bracket) && is_closed {
            (Span::new(opening.start(), last_at + 1), Layout::Flow)
        } else {
            (opening.to(last.map_or(opening, |last| last.span)), Layout::Block)
        }
    }
}

fn scalar_value(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let is_resolved = match tag {
        Some(tag) => {
            tag.is_yaml_core_schema() && ["int", "float", "bool", "null"].contains(&tag.suffix.as_str())
        }
        None => style == ScalarStyle::Plain,
    };
    is_resolved.then(|| resolve(text)).flatten().unwrap_or_else(|| text.into())
}

/// JSON has only strings for keys, so `on:` becomes `"true"`.
fn key_text(key: Kind) -> Option<String> {
    match key {
        Kind::Scalar(Value::String(text), _) => Some(text),
        Kind::Scalar(other, _) => Some(other.to_string()),
        Kind::Alias(target) => key_text(target.kind.clone()),
        Kind::Sequence(..) | Kind::Mapping(..) => None,
    }
}
