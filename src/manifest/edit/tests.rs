use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;

fn value_of(text: &str) -> Value {
    yaml::load(text, Span::new(0, text.len())).unwrap().to_json()
}

/// Reconciling the first text with what the second says must give the second, with either line ending.
#[track_caller]
fn becomes(before: &str, after: &str) {
    for newline in ["\n", "\r\n"] {
        let (before, after) = (before.replace('\n', newline), after.replace('\n', newline));
        assert_eq!(reconcile(&before, &value_of(&after)), Some(after));
    }
}

#[test]
fn entries_are_added_in_the_documents_own_manner() {
    becomes(
        "spec:\n    a: 1 # one\n# next\nz: 1\n",
        "spec:\n    a: 1 # one\n    b:\n        c: \"on\"\n# next\nz: 1\n",
    );
    becomes("a:\n  b: |\n    text\n\nz: 1", "a:\n  b: |\n    text\n  c: |\n    d\n\n    e\n\nz: 1");
    becomes("a: {b: 1} # one\n", "a: {b: 1, c: [x]} # one\n");
    becomes("a: # none\nb: {}\nc: ~\n", "a: # none\n  x: 1\nb:\n  x:\n    - k: 1\n      l: 2\nc: 3\n");
    becomes(
        "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n",
        "{\n  \"a\": {\n    \"b\": 1,\n    \"c\": {\"d\": \"e\"}\n  }\n}\n",
    );
}

#[test]
fn entries_and_items_are_removed_with_their_lines_only() {
    becomes("a: 1\nb:\n  c: 2 # gone\n# kept\nd: 3\n", "a: 1\n# kept\nd: 3\n");
    becomes("l:\n- a: 1\n  b: 2\n- &x\n  c: 3\n- d\n", "l:\n- b: 2\n- d\n");
    becomes("a: {b: 1, c: 2, d: [1, 2, 3]}\n", "a: {c: 2, d: [1, 2]}\n");
    becomes("a:\n  b: 1\nl:\n- 1\nz: 1\n", "a: {}\nl: []\nz: 1\n");
    becomes("a: 1\nb: 2\na: 3\n", "b: 2\n");
}

#[test]
fn items_are_inserted_where_they_belong() {
    becomes("l:\n- a: 1 # one\n- c\n", "l:\n- a: 1 # one\n- b: 1\n  c: 2\n- c\n");
    becomes("l: &l [{name: a, v: 1}]\n", "l: &l [{name: a, v: 2}, {name: b}]\n");
    becomes("l:\n  - b\n", "l:\n  - a\n  - b\n");
}

#[test]
fn a_string_is_edited_by_the_line_in_its_own_style() {
    becomes(
        "k: | # config\n    a = 1,\n  \n    b {\n      c = 2\n    }\nz: 1\n",
        "k: | # config\n    a = 1\n  \n    b {\n      c = 3\n    }\n    d = 4\nz: 1\n",
    );
    becomes("k: |\n  a\n  b\n  c\n", "k: |\n  first\n  c\n");
    becomes("k: |-\n  a\n", "k: |\n  a\n  b\n");
    becomes("k: |\nz: 1\n", "k: |\n  a\nz: 1\n");
    becomes(
        "k: >\n  a\n  folded\n\n  b {\n    c\n  }\n",
        "k: >\n  a\n  folded\n\n  b {\n    d\n  }\n\n  e\n",
    );
    becomes("k: \"a\\\n  \\ b\\nc = 1,\" # d\n", "k: \"a\\\n  \\ b\\nc = \\\"1\\\"\\ne\\n\" # d\n");
    becomes("k: 'a\n  folded\n\n  b'\n", "k: 'a\n  folded\n\n  it''s\n\n  c'\n");
    becomes("k: a = 1, # b\n", "k: a = 1 # b\n");
}

#[test]
fn a_style_that_cannot_hold_the_new_string_is_changed() {
    becomes("k: a = 1 # b\n", "k: | # b\n  a = 1\n  c = 2\n");
    becomes("k: a\n", "k: \"a: b\"\n");
    becomes("k: a\n", "k: \"no\"\n");
}

#[test]
fn an_anchor_is_edited_once_and_an_alias_written_out_only_if_it_must_differ() {
    becomes("a: &a\n  x: 1\nb: *a\nc:\n  <<: *a\n", "a: &a\n  x: 1\n  z: 2\nb: *a\nc:\n  <<: *a\n");
    becomes("a: &a\n  x: 1\nb: *a\n", "a: &a\n  x: 2\nb:\n  x: 1\n");
    becomes("a: &a\n  x: 1\nb:\n  <<: *a\n", "a: &a\n  x: 1\nb:\n  <<: *a\n  x: 2\n");
}

#[test]
fn an_edit_that_would_break_an_alias_is_refused() {
    assert_eq!(reconcile("a: &a 1\nb: *a\n", &json!({"b": 1})), None);
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (0..3).prop_map(Value::from),
        "[ab #:'\"é\n-]{0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::btree_map("[abc]", inner, 0..3).prop_map(|fields| fields.into_iter().collect()),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(6), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_document_without_anchors_can_be_made_to_say_anything(before in any_value(), after in any_value(), as_json: bool) {
        let (before, after) = (json!({"k": before, "z": 1}), json!({"k": after, "z": 1}));
        let text = if as_json { format!("{before:#}") } else { serde_norway::to_string(&before).unwrap() };
        prop_assert_eq!(&value_of(&text), &before);
        prop_assert_eq!(reconcile(&text, &after).map(|edited| value_of(&edited)), Some(after), "{}", text);
    }
}
