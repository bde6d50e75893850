//! Cutting a `List` into its items before parsing. A tree takes ten times the memory of its text, and
//! `kubectl get -A` puts a whole cluster into one document.

use serde::de::IgnoredAny;

use super::{Node, load, next_token};
use crate::manifest::lines;
use crate::report::Span;

/// The items of a `List` in block YAML or in JSON, or of a bare JSON array. Each is the text of a document, in YAML
/// with its dash. They are the list's items only if all can be read: one may have an alias to another, or have been
/// cut at a line of a quoted string.
pub(crate) fn list_items(file: &str, document: Span) -> Option<Vec<Span>> {
    let (text, start) = (file.get(..document.end())?, next_token(file, document.start()));
    if text.get(start..)?.starts_with('[') {
        let (items, end) = json_items(text, start)?;
        return (next_token(text, end) == text.len()).then_some(items);
    }
    let (key, items) =
        if text[start..].starts_with('{') { in_json(text, start)? } else { in_yaml(text, start)? };

    // The parser has the last word on whether that was the `items` of a list, and all of them.
    let frame = [&text[document.start()..items.first()?.start()], &text[items.last()?.end()..]].concat();
    let list = load(&frame, Span::new(0, frame.len())).ok()?;
    let entry = list.entry("items").filter(|entry| document.start() + entry.key_span.start() == key)?;
    let is_emptied =
        entry.value.span.range().is_empty() || entry.value.items().is_some_and(<[Node]>::is_empty);
    (is_emptied && list.get("kind")?.as_str()?.ends_with("List")).then_some(items)
}

/// Where the key `items` is, and the items.
fn in_yaml(text: &str, start: usize) -> Option<(usize, Vec<Span>)> {
    const KEY: &str = "items:";
    let mut keys = text[start..].match_indices(KEY).map(|(index, _)| start + index);
    let key = keys.find(|&key| key == 0 || text[..key].ends_with('\n'))?;
    let mut token = next_token(text, key + KEY.len());
    let indent = lines::column(text, token);
    let mut items = Vec::new();
    let is_dash = |token: usize| {
        text[token..].strip_prefix('-').is_some_and(|rest| rest.starts_with([' ', '\r', '\n']))
    };
    while is_dash(token) && lines::column(text, token) == indent {
        let item_start = token - indent;
        loop {
            token = next_token(text, lines::next(text, token));
            if token == text.len() || lines::column(text, token) <= indent {
                break;
            }
        }
        items
            .push(Span::new(item_start, if token == text.len() { token } else { lines::start(text, token) }));
    }
    items.first().is_some_and(|first| first.start() > key).then_some((key, items))
}

fn in_json(text: &str, brace: usize) -> Option<(usize, Vec<Span>)> {
    let mut end = brace + 1;
    loop {
        let key = json_value(text, end)?;
        let value = next_token(text, after(text, key.end(), ':')?);
        if key.of(text) == "\"items\"" {
            return Some((key.start(), json_items(text, value)?.0));
        }
        end = after(text, json_value(text, value)?.end(), ',')?;
    }
}

/// The items of the array at this offset, and its end.
fn json_items(text: &str, bracket: usize) -> Option<(Vec<Span>, usize)> {
    let (mut items, mut end) = (Vec::new(), after(text, bracket, '[')?);
    loop {
        let item = json_value(text, end)?;
        items.push(item);
        match after(text, item.end(), ',') {
            Some(next) => end = next,
            None => return Some((items, after(text, item.end(), ']')?)),
        }
    }
}

fn json_value(text: &str, offset: usize) -> Option<Span> {
    let start = next_token(text, offset);
    let mut stream = serde_json::Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
    stream.next()?.ok()?;
    Some(Span::new(start, start + stream.byte_offset()))
}

/// The end of the next token, if it is this one.
fn after(text: &str, offset: usize, token: char) -> Option<usize> {
    let start = next_token(text, offset);
    text[start..].starts_with(token).then_some(start + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(text: &str) -> Option<Vec<&str>> {
        let items = list_items(text, Span::new(0, text.len()))?;
        Some(items.iter().map(|item| item.of(text)).collect())
    }

    #[test]
    fn lists_are_cut_as_kubectl_and_jq_print_them() {
        let flush = "items: # all\n- a: |\n    - b\n# c\n\n-\n  d: 1\nkind: List\n";
        assert_eq!(items(flush).unwrap(), ["- a: |\n    - b\n# c\n\n", "-\n  d: 1\n"]);
        assert_eq!(
            items("---\r\nkind: EMQXList\r\nitems:\r\n  - a\r\n  - b").unwrap(),
            ["  - a\r\n", "  - b"]
        );
        let json = r#"{"a": {"items": [1]}, "items": [{"b": "],"}, 2], "kind": "List"}"#;
        assert_eq!(items(json).unwrap(), [r#"{"b": "],"}"#, "2"]);
        assert_eq!(items("[{}, {}]\n").unwrap(), ["{}", "{}"]);
    }

    #[test]
    fn what_only_looks_like_the_items_of_a_list_is_not_cut() {
        for text in [
            "kind: Other\nitems:\n- a\n",
            "kind: List\nnote: '\nitems:\n- a\n'\nitems:\n",
            "kind: List\nitems:\n- a\nitems:\n",
            "kind: List\nitems:\n  - a\n- b\n",
            "kind: List\nitems: - a\n",
            "[{}] x",
        ] {
            assert_eq!(items(text), None, "{text}");
        }
    }
}
