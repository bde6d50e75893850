use serde_json::{Value, json};

use super::*;

fn read(text: &str) -> Result<Vec<Value>, Error> {
    documents(text).into_iter().map(|document| load(text, document).map(|root| root.to_json())).collect()
}

fn one(text: &str) -> Value {
    read(text).unwrap().remove(0)
}

#[test]
fn plain_words_mean_what_they_do_to_kubectl() {
    assert_eq!(
        one(
            "[yes, Off, n, ~, 0644, 0x1F, 1_000, -3, 2.0, 1e3, 0.5, 08, '1', !!str no, 5.8.9, 1:30, .inf, -inf, 2024-01-01, oN]"
        ),
        json!([
            true,
            false,
            false,
            null,
            420,
            31,
            1000,
            -3,
            2,
            1000,
            0.5,
            8,
            "1",
            "no",
            "5.8.9",
            "1:30",
            ".inf",
            "-inf",
            "2024-01-01",
            "oN"
        ])
    );
    assert_eq!(one("{on: 1, 1883: 2}"), json!({"true": 1, "1883": 2}));
}

#[test]
fn own_keys_win_over_merged_ones_and_the_first_merged_over_the_rest() {
    let text = "a: &a {x: 1, y1: 1}\nb: &b {y1: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}\n";
    assert_eq!(one(text)["c"], json!({"x": 3, "y1": 1, "z": 2}));
    let root = load(text, Span::new(0, text.len())).unwrap();
    assert_eq!(root.get("c").and_then(|c| c.get("y1")).map(Node::to_json), Some(json!(1)));
}

#[test]
fn documents_are_cut_at_markers_and_between_json_values() {
    let both = Ok(vec![json!({"a": 1}), json!({"b": "---"})]);
    assert_eq!(
        read("%YAML 1.1\n--- # one\na: 1\n...\n---\n# nothing\n\u{FEFF}---\r\nb: |-\n  ---\n---\n"),
        both
    );
    assert_eq!(read("--- {a: 1}\n---\n\u{FEFF}b: '---'"), both);
    assert_eq!(read("{\"a\": 1}\n{\n\t\"b\":\t\"---\"\n}\n"), both);
}

#[test]
fn what_kubectl_takes_beyond_yaml_1_2_is_read() {
    assert_eq!(one("a:\n  b: [1,\n2,\n  3\n]\n  c: \"x\ny\"\n"), json!({"a": {"b": [1, 2, 3], "c": "x y"}}));
    assert_eq!(one(r#"{"a": "\ud83d\ude00 \\ud83d\u00e9\/"}"#), json!({"a": "😀 \\ud83dé/"}));
    assert_eq!(one("a:\t1\nb: \"x\"\t# c\n"), json!({"a": 1, "b": "x"}));
}

#[test]
fn an_offset_in_a_string_is_found_in_every_style() {
    for text in [
        "# é\nk: é a\n  b NEEDLE c\n",
        "k: 'it''s\n\n  NEEDLE' # é\n",
        "k: \"\\u00e9\\\"a\\n\\\n  \\ b\\tNEEDLE\"\n",
        "k: | # é\r\n  a # é\r\n\r\n    NEEDLE\r\n",
        "k: >2-\n   a\n  b\n\n  NEEDLE\n",
        "a: &a \"x\nNEEDLE\"\nk: *a\n",
        "k: &a # é\n  !!str |\n  a NEEDLE\n",
        r#"{"k": "\ud83d\ude00\nNEEDLE"}"#,
    ] {
        let root = load(text, Span::new(0, text.len())).unwrap();
        let string = root.get("k").unwrap();
        let start = string.as_str().unwrap().find("NEEDLE").unwrap();
        let source = ScalarMap::new(text, string).unwrap().source(Span::new(start, start + "NEEDLE".len()));
        assert_eq!(source.of(text), "NEEDLE", "{text}");
    }
}

#[test]
fn errors_name_the_cause_and_the_line_and_quote_nothing() {
    let doubling: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    for (text, cause, line) in [
        ("a: 1\nb: {{ .Values.hunter2 }}\n", "template", 2),
        ("a: 1\n{{- if hunter2 }}\nb: 2\n", "template", 2),
        ("a:\n  b: 1\n\tc: hunter2\n", "tab", 3),
        ("```yaml\na: hunter2\n```\n", "code fence", 1),
        ("a:\u{A0}hunter2\nb: 1\n", "no-break space", 1),
        ("// hunter2\n{\n  \"a\": 1\n}", "`//`", 1),
        ("a: 1\nb: @hunter2\n", "cannot begin", 2),
        ("a: 1\nb: *hunter2\n", "unknown anchor", 2),
        ("a:\n  b: \"hunter2\nc: \"d\"\n", "quoted scalar", 2),
        ("a: hunter2: b\n", "not allowed", 1),
        ("a: &a [*a]\n", "alias inside", 1),
        ("<<: hunter2\n", "merge", 1),
        ("a: 1\nb\0: 2\n", "NUL", 2),
        (&"- ".repeat(1000), "levels deep", 1),
        (&format!("a0: &a0 x\n{doubling}"), "aliases add", 20),
    ] {
        let error = read(text).unwrap_err();
        let said = error.message();
        assert!(said.contains(cause) && !said.contains("hunter2") && !said.contains('@'), "{text}: {said}");
        assert_eq!(text[..error.offset].matches('\n').count() + 1, line, "{said}");
    }
}
