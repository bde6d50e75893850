//! Cutting a file into documents before parsing, as kubectl does. One broken document then spoils no
//! other, and all can be parsed at once.

use serde::de::IgnoredAny;

use crate::report::Span;

/// The documents that hold more than comments.
pub(crate) fn documents(text: &str) -> Vec<Span> {
    json_values(text).unwrap_or_else(|| yaml_documents(text))
}

/// JSON objects one after another, as `jq` prints them, are not YAML.
fn json_values(text: &str) -> Option<Vec<Span>> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut values, mut start) = (Vec::new(), 0);
    while let Some(value) = stream.next() {
        value.ok()?;
        values.push(Span::new(start, stream.byte_offset()));
        start = stream.byte_offset();
    }
    Some(values)
}

fn yaml_documents(text: &str) -> Vec<Span> {
    let mut documents = Vec::new();
    let (mut start, mut end) = (None, 0);
    for whole_line in text.split_inclusive('\n') {
        let line_start = end;
        end += whole_line.len();
        // Files that were joined keep their byte order marks.
        let line = whole_line.trim_start_matches('\u{FEFF}');
        let after_marker = line.strip_prefix("---").or_else(|| line.strip_prefix("..."));
        let after_marker = after_marker.filter(|rest| rest.chars().next().is_none_or(char::is_whitespace));
        if after_marker.is_some() {
            documents.extend(start.take().map(|start| Span::new(start, line_start)));
        }
        if start.is_none() && has_content(after_marker.unwrap_or(line)) && !line.starts_with('%') {
            start = Some(end - line.len());
        }
    }
    documents.extend(start.map(|start| Span::new(start, end)));
    documents
}

fn has_content(line: &str) -> bool {
    line.trim_start().chars().next().is_some_and(|first| first != '#')
}
