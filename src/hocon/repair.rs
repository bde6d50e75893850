//! Mends the two mistakes whose meaning is plain: a trailing comma, and a value that only lacks its quotes.

use super::{MAX_TEXT_BYTES, Options, Route, parse, quote, scanner};
use crate::report::Span;

const MOST_ROUNDS: usize = 100;

/// The replacements after which a text that does not parse does; `None` if these kinds are not enough.
pub(crate) fn repairs(text: &str, options: Options) -> Option<Vec<(Span, String)>> {
    let options = Options { route: Route::File, ..options };
    // Each repair is stood in for by filler of the same length, so that all spans are those of the text as given.
    let (mut draft, mut repairs) = (text.to_owned(), Vec::<(Span, String)>::new());
    // Each round reads the whole text, so a longer one gets fewer.
    for _ in 0..MOST_ROUNDS.min(MAX_TEXT_BYTES / (text.len() + 1)) {
        let Err(error) = parse(&draft, options) else { return (!repairs.is_empty()).then_some(repairs) };
        if let Some(value) = error.unquoted_value() {
            // If quoting it did not help, or it holds an earlier repair, the mistake is of another kind.
            if repairs.iter().any(|(mended, _)| mended.start() < value.end() && value.start() < mended.end())
            {
                return None;
            }
            repairs.push((value, quote(value.of(text))?));
            draft.replace_range(value.range(), &"x".repeat(value.range().len()));
            continue;
        }
        let commas = trailing_commas(&draft, options);
        commas.first()?;
        for comma in commas {
            repairs.push((comma, String::new()));
            draft.replace_range(comma.range(), " ");
        }
    }
    None
}

/// The commas before a `}` or `]`, which the API route drops and the file route refuses.
fn trailing_commas(text: &str, options: Options) -> Vec<Span> {
    let tokens = scanner::scan(text, options).unwrap_or_default();
    let pairs = tokens.windows(2).filter(|pair| scanner::is_trailing_comma(pair[0], pair[1].kind));
    pairs.map(|pair| pair[0].span).collect()
}
