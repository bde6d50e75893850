//! Mends the two mistakes whose meaning is plain: a trailing comma, and a value that only lacks its quotes.

use super::outline::{Kind, Outline, Statement};
use super::{Budget, Options, Route, parse, parse_within, quote};
use crate::report::Span;

/// The replacements after which a text that does not parse does.
pub(crate) struct Repairs {
    /// In the order of the text.
    pub splices: Vec<(Span, String)>,
    pub mended: String,
}

impl Repairs {
    /// `None` if these two kinds are not enough.
    pub(crate) fn of(text: &str, options: Options) -> Option<Self> {
        let options = Options { route: Route::File, ..options };
        let splice = |statement: &Statement| match statement.kind {
            Kind::TrailingComma => Some((statement.value, String::new())),
            Kind::Setting if lacks_quotes(statement, text, options) => {
                Some((statement.value, quote(statement.value.of(text))?))
            }
            _ => None,
        };
        let splices: Vec<_> =
            Outline::of(text, options.dialect)?.statements.iter().filter_map(splice).collect();
        let (mut mended, mut copied) = (String::new(), 0);
        for (span, replacement) in &splices {
            mended.extend([text.get(copied..span.start())?, replacement]);
            copied = span.end();
        }
        mended.push_str(text.get(copied..)?);
        (!splices.is_empty() && parse(&mended, options).is_ok()).then_some(Self { splices, mended })
    }

    /// Turns spans of the mended text into those of the text as it was given.
    pub(crate) fn way_back(&self) -> impl Fn(Span) -> Span {
        // Where each replacement ends, in the mended text and in the given one.
        let mut ends = vec![(0, 0)];
        for (span, replacement) in &self.splices {
            let (mended, given) = ends[ends.len() - 1];
            ends.push((mended + span.start() - given + replacement.len(), span.end()));
        }
        let back = move |offset: usize| {
            let (mended, given) = ends[ends.partition_point(|&(end, _)| end <= offset) - 1];
            given + offset - mended
        };
        move |span| Span::new(back(span.start()), back(span.end()))
    }
}

fn lacks_quotes(statement: &Statement, text: &str, options: Options) -> bool {
    let value = statement.value.of(text);
    // In `a=/b,c=1` the comma may well end the value.
    let may_be_two = value.contains(',') && value.contains('=') && !value.contains("://");
    let is_glued = text[statement.value.end()..]
        .strip_prefix(',')
        .is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let alone = || parse_within(&["k = ", value].concat(), options, &mut { Budget::NONE });
    !statement.key.range().is_empty()
        && !may_be_two
        && !is_glued
        && alone()
            .is_err_and(|error| error.unquoted_value().is_some_and(|span| span.range().len() == value.len()))
}
