//! Takes a setting out of a text.

use super::syntax::{Assignment, Piece};
use super::{Options, parser, scanner};
use crate::report::Span;

/// The text without the statements that set a path. A block goes with them if it holds nothing else, not even a
/// comment. The caller must read the result, since a substitution may set the path too, or need it.
pub(crate) fn without(text: &str, options: Options, path: &[&str]) -> Option<String> {
    let syntax = parser::parse(text, &scanner::scan(text, options).ok()?, options).ok()?;
    let mut rest = text.to_owned();
    for span in statements(text, &syntax.fields, path).into_iter().rev() {
        let whole = with_surroundings(&rest, span);
        rest.replace_range(whole.range(), "");
    }
    Some(rest)
}

fn statements(text: &str, fields: &[Assignment], path: &[&str]) -> Vec<Span> {
    let mut found = Vec::new();
    for Assignment { key, value, .. } in fields {
        let keys: Vec<&str> = key.segments().map(|(name, _)| name).collect();
        let whole = key.span.to(value.span);
        match (path.strip_prefix(&keys[..]), &*value.pieces) {
            (Some([]), _) => found.push(whole),
            (Some(below), [Piece::Object(inner)]) => {
                let spans = statements(text, inner, below);
                let is_all = spans.len() == inner.len() && !whole.of(text).contains(['#', '/']);
                found.extend(if is_all && !spans.is_empty() { vec![whole] } else { spans });
            }
            _ => {}
        }
    }
    found
}

/// With one comma beside it, and with its lines if it has them to itself.
fn with_surroundings(text: &str, statement: Span) -> Span {
    const BLANKS: [char; 3] = [' ', '\t', '\r'];
    let (mut before, mut after) =
        (&text[..statement.start()], text[statement.end()..].trim_start_matches(BLANKS));
    match (after.strip_prefix(','), before.trim_end_matches(BLANKS).strip_suffix(',')) {
        (Some(rest), _) => after = rest.trim_start_matches(BLANKS),
        (None, Some(rest)) => (before, after) = (rest, &text[statement.end()..]),
        (None, None) => {}
    }
    let line_start = before.trim_end_matches(BLANKS);
    if let Some(rest) =
        after.strip_prefix('\n').filter(|_| line_start.is_empty() || line_start.ends_with('\n'))
    {
        (before, after) = (line_start, rest);
    }
    Span::new(before.len(), text.len() - after.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hocon::{Dialect, Route};
    use crate::settings::v;

    #[test]
    fn a_setting_goes_with_its_line_its_comma_and_a_block_that_it_leaves_empty() {
        let options = Options::new(Dialect::of(v(5, 8, 9)), Route::File);
        for (before, after) in [
            ("x = 1\n  a.b = 2\ny = 3\n", "x = 1\ny = 3\n"),
            ("a {\r\n  b = 2\r\n}\r\nc = 1", "c = 1"),
            ("a { b = 1, c = 2 }", "a { c = 2 }"),
            ("a { c = 2, b = 1 }\na.b = 3\n", "a { c = 2 }\n"),
            ("a {\n  b = 1 # why\n}\n", "a {\n  # why\n}\n"),
            ("a.bc = 1\nb = 2\n", "a.bc = 1\nb = 2\n"),
        ] {
            assert_eq!(without(before, options, &["a", "b"]).unwrap(), after);
        }
    }
}
