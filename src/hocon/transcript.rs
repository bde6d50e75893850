//! All that a text says, for writing it in another notation: its tree, its comments, and the statements that no tree
//! can stand for.

use std::collections::BTreeSet;

use super::scanner::{self, Form, Kind, Token};
use super::syntax::{Assignment, Piece, Run, Syntax};
use super::{Budget, Error, ErrorKind, MAX_TEXT_BYTES, Node, Options, Value};
use super::{advice, evaluate, parser, strings, substitution};
use crate::report::Span;

pub(crate) struct Transcript {
    /// What rests on a gap is [`Value::Unknown`].
    pub root: Node,
    /// An empty one stands for a blank line.
    pub comments: Vec<Span>,
    pub gaps: Vec<Gap>,
    pub root_brace: Option<Span>,
    tokens: Vec<Token>,
}

/// A statement whose meaning lies outside the text.
pub(crate) struct Gap {
    pub kind: GapKind,
    pub statement: Span,
    /// The keys down to it, as they are written.
    pub key: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum GapKind {
    Include,
    /// A substitution that refers to nothing in the text.
    Substitution,
    /// A Flux variable that is a part of the syntax, and not of a quoted string.
    Variable,
}

impl Transcript {
    pub(crate) fn of(text: &str, options: Options) -> Result<Self, Error> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(Error::new(ErrorKind::TooLarge, Span::default()));
        }
        read(text, options).map_err(|error| advice::add(error, text, options.dialect))
    }

    /// The end of the bracket that is next after an offset, if that closes a block.
    pub(crate) fn closing_after(&self, offset: usize) -> Option<usize> {
        let rest = &self.tokens[self.tokens.partition_point(|token| token.span.start() < offset)..];
        let next = rest.iter().find(|token| token.kind != Kind::Comma)?;
        matches!(next.kind, Kind::CloseBrace | Kind::CloseBracket).then_some(next.span.end())
    }
}

fn read(text: &str, options: Options) -> Result<Transcript, Error> {
    let tokens = scanner::scan(text, options)?;
    let mut syntax = parser::parse(text, &tokens, options)?;
    let mut budget = Budget::WHOLE;
    let outside = substitutions_of_nothing(&mut syntax, text, &mut budget)?;
    let mut finder = GapFinder { text, options, tokens: &tokens, outside, key: Vec::new(), gaps: Vec::new() };
    finder.fields(&mut syntax.fields)?;
    let mut gaps = finder.gaps;
    gaps.extend(syntax.includes.iter().map(|include| {
        let kind = if include.path.is_empty() { GapKind::Variable } else { GapKind::Include };
        Gap { kind, statement: include.span, key: String::new() }
    }));
    gaps.sort_by_key(|gap| gap.statement);

    let bindings = substitution::bind(&syntax, &mut budget)?;
    let root = evaluate::evaluate(&syntax, &bindings, options.dialect, text.len(), &mut budget)?;
    Ok(Transcript { root, comments: comments(text, &tokens), gaps, root_brace: syntax.root_brace, tokens })
}

/// Which substitutions have no match, and whether the text needs each. It makes them all optional.
fn substitutions_of_nothing(
    syntax: &mut Syntax,
    text: &str,
    budget: &mut Budget,
) -> Result<Vec<Option<Need>>, Error> {
    let need = |is_optional| if is_optional { Need::Optional } else { Need::Required };
    let needs: Vec<Need> = syntax.substitutions.iter().map(|it| need(it.is_optional)).collect();
    let roots: BTreeSet<&str> =
        syntax.fields.iter().filter_map(|it| Some(it.key.segments().next()?.0)).collect();
    for substitution in &mut syntax.substitutions {
        substitution.is_optional |= !roots.contains(substitution.name.split('.').next().unwrap_or_default());
    }
    loop {
        let unresolved = match substitution::bind(syntax, budget) {
            Ok(bindings) => {
                return Ok(bindings
                    .iter()
                    .zip(needs)
                    .map(|(it, need)| it.definitions.is_empty().then_some(need))
                    .collect());
            }
            Err(Error { kind: ErrorKind::Unresolved { .. }, span, .. }) => span,
            Err(error) => return Err(error),
        };
        // Each round goes through the whole text.
        budget.spend(text.len(), unresolved)?;
        syntax
            .substitutions
            .iter_mut()
            .filter(|it| it.span == unresolved)
            .for_each(|it| it.is_optional = true);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Required,
    Optional,
}

struct GapFinder<'f, 't> {
    text: &'t str,
    options: Options,
    tokens: &'f [Token],
    outside: Vec<Option<Need>>,
    key: Vec<String>,
    gaps: Vec<Gap>,
}

impl<'t> GapFinder<'_, 't> {
    fn fields(&mut self, fields: &mut [Assignment<'t>]) -> Result<(), Error> {
        for Assignment { key, value, .. } in fields {
            self.key.push(key.text.to_string());
            self.run(value, key.span.to(value.span))?;
            self.key.pop();
        }
        Ok(())
    }

    fn run(&mut self, run: &mut Run<'t>, statement: Span) -> Result<(), Error> {
        let mut gap = None;
        for piece in &mut run.pieces {
            match piece {
                Piece::Object(fields) => self.fields(fields)?,
                Piece::Array(runs) => {
                    for (position, run) in (1..).zip(runs) {
                        self.key.push(usize::to_string(&position));
                        self.run(run, run.span)?;
                        self.key.pop();
                    }
                }
                Piece::Substitution(id) if let Some(need) = self.outside[*id] => {
                    gap = Some(GapKind::Substitution);
                    if need == Need::Required {
                        *piece = Piece::Scalar(Value::Unknown);
                    }
                }
                Piece::Scalar(Value::Unknown) => match self.quoted(run.span)? {
                    Some(text) => {
                        run.pieces = Box::new([Piece::Text(text.into())]);
                        return Ok(());
                    }
                    None => gap = Some(GapKind::Variable),
                },
                _ => {}
            }
        }
        self.gaps.extend(gap.map(|kind| Gap { kind, statement, key: self.key.join(".") }));
        Ok(())
    }

    /// The text of a value that is nothing but quoted strings. Flux fills in the same characters in any notation.
    fn quoted(&self, value: Span) -> Result<Option<String>, Error> {
        let from = &self.tokens[self.tokens.partition_point(|token| token.span.start() < value.start())..];
        let mut joined = String::new();
        for Token { kind, span } in from.iter().take_while(|token| token.span.end() <= value.end()) {
            let decode = match kind {
                Kind::Text(Form::Quoted) => strings::decode_quoted,
                Kind::Text(Form::Triple) => strings::decode_triple,
                _ => return Ok(None),
            };
            joined +=
                &decode(span.of(self.text), self.options.dialect).map_err(|kind| Error::new(kind, *span))?;
        }
        Ok(Some(joined))
    }
}

/// Between two tokens there are only blanks, separators and comments.
fn comments(text: &str, tokens: &[Token]) -> Vec<Span> {
    let (mut found, mut start) = (Vec::new(), 0);
    for next in tokens.iter().map(|token| token.span).chain([Span::new(text.len(), text.len())]) {
        let between = Span::new(start, next.start()).of(text);
        for line in between.split_inclusive(['\n', '\r', '\u{2028}', '\u{2029}']) {
            let is_blank =
                line.trim().is_empty() && line.ends_with(['\n', '\r']) && text[..start].ends_with('\n');
            match line.find(['#', '/']) {
                Some(at) => found.push(Span::new(start + at, start + line.trim_end().len())),
                None => found.extend(is_blank.then_some(Span::new(start, start))),
            }
            start += line.len();
        }
        start = next.end();
    }
    found
}
