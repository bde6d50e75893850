use serde_json::{Value, json};

use super::*;

pub(super) fn value_of(text: &str) -> Value {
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
    becomes("a: 1\nb:\n  c: 2\n# kept\nd: 3\n", "a: 1\n# kept\nd: 3\n");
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
fn a_field_moves_with_its_style_and_its_comments() {
    let moved = |before: &str, after: &str| {
        let rewrites = [(crate::report::Field::at("s.a"), Rewrite::Move(&["b", "c"]))];
        assert_eq!(rewrite(before, &rewrites, &value_of(after)).as_deref(), Some(after));
    };
    moved(
        "s:\n  a: >2 # one\n     x\n\n    y\n  z: 1\n",
        "s:\n  b:\n    c: >2 # one\n       x\n\n      y\n  z: 1\n",
    );
    moved("s: {a: 'x', z: 1} # one\n", "s: {b: {c: 'x'}, z: 1} # one\n");
    moved("{\"s\": {\"a\": [1]}}", "{\"s\": {\"b\": {\"c\": [1]}}}");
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

#[test]
fn comments_between_a_key_and_its_value_stay() {
    becomes("a: # one\n  # two\n  {} # three\n", "a: # one\n  # two\n  # three\n  b: 1\n");
    becomes("a: &x   # one\n  []\n", "a: &x   # one\n  - 1\n");
    becomes("a:\n  # one\n  1 # two\n", "a:\n  # one\n  2 # two\n");
    becomes("a: { # one\n  }\n", "a: # one\n  b: 1\n");
    becomes("l:\n- a: # one\n    # two\n    b\n", "l:\n# two\n- a: | # one\n    b\n    c\n");
}

#[test]
fn comments_on_what_is_removed_from_a_block_stay() {
    becomes("a: |\n  x\nb: # one\n  c: '# no' # two\nd: 3\n", "a: |\n  x\n# one\n# two\nd: 3\n");
    becomes("l:\n- a: 1 # one\n  # two\n  b: 2\n", "l:\n- # one\n  # two\n  b: 2\n");
    becomes("l: # one\n  # two\n  - a # three\nz: 1\n", "l: [] # one\n  # two\n  # three\nz: 1\n");
    becomes("a: |\n  x\nb:\n  c: 1\n  # d: 2\nz: 1\n", "a: |\n  x\n# d: 2\nz: 1\n");
    becomes("a: | # one\n  # no\nz: 1\n", "# one\nz: 1\n");
}

#[test]
fn comments_in_brackets_stay_with_their_members() {
    let list = "l: [\n  a, # one\n  # two\n  b,\n  c # three\n]\n";
    becomes(list, "l: [\n  # one\n  # two\n  b,\n  c # three\n]\n");
    becomes(list, "l: [\n  a, # one\n  # two\n  c # three\n]\n");
    becomes(list, "l: [\n  a, # one\n  # two\n  b,\n  # three\n]\n");
    becomes(list, "l: [\n  a, # one\n  x,\n  # two\n  b,\n  c, # three\n  z\n]\n");
    becomes("m: {\n  a: 1, # one\n}\n", "m: {\n  a: 1, # one\n  b: 2,\n}\n");
    becomes("l: [a, # one\n  &b b]\n", "l: [ # one\n  &b b]\n");
}

#[test]
fn what_is_added_goes_below_the_comments_and_blank_lines_of_what_is_there() {
    becomes("a:\n  b: 1\n  # c: 2\n# next\n", "a:\n  b: 1\n  # c: 2\nd: |\n  e\n  f\n# next\n");
    becomes("a: |+\n  b\n\n", "a: |+\n  b\n\nc: 1\n");
}

#[test]
fn a_block_stays_one_however_its_text_begins_and_ends() {
    becomes("k: | # one\n  {\n    a\n  }\nz: 1\n", "k: |2+ # one\n\n    a\n\nz: 1\n");
    becomes("k: |\n    { a\n    b }\n", "k: |4\n     a\n    b \n");
    becomes("l:\n- >-\n  {\n   a\n", "l:\n- >2-\n   a\n");
    becomes("k: |+\n  a\n\nz: 1\n", "k: |\n  a\n\n  b\nz: 1\n");
}

#[test]
fn a_string_that_must_change_its_style_leaves_a_block_its_own() {
    becomes("a: b\nk: >\n    c\n    d\n\n    e,\n", "a: \"\\\"b\\\"\"\nk: >\n    c\n    d\n\n    e\n");
}

#[test]
fn hundreds_of_members_can_go_and_hundreds_of_aliases_can_be_written_out() {
    let repeated =
        |lines: &str| (0..2 * MAX_PASSES).map(|at| lines.replace('N', &at.to_string())).collect::<String>();
    becomes(&repeated("aN: 1\nbN: 2\n"), &repeated("bN: 2\n"));
    becomes(&repeated("- name: ''\n- name: aN\n  v: 1\n"), &repeated("- name: aN\n  v: 2\n"));
    becomes(&format!("a: &a 1\n{}", repeated("bN: *a\n")), &format!("a: &a 2\n{}", repeated("bN: 1\n")));
}
