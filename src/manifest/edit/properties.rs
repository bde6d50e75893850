//! The editor on generated documents, from a fixed seed.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::tests::value_of;
use super::{Span, reconcile, yaml};

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (0..3).prop_map(Value::from),
        "[ab #:'\"é\n-]{0,8}".prop_map(Value::from),
        "a[a #\n]{0,4}b\n".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::btree_map("[abc]", inner, 0..4).prop_map(|fields| fields.into_iter().collect()),
        ]
    })
}

/// Writes YAML in mixed styles, with numbered comments in the places where one can stand.
struct Author {
    text: String,
    choices: std::vec::IntoIter<bool>,
    comments: Vec<String>,
}

impl Author {
    fn chooses(&mut self) -> bool {
        self.choices.next().unwrap_or_default()
    }

    fn maybe_comment(&mut self, before: &str) {
        if self.chooses() {
            self.comments.push(format!("# note {}.", self.comments.len()));
            self.text.extend([before, &self.comments[self.comments.len() - 1]]);
        }
    }

    fn new_line(&mut self, indent: usize) {
        let line = format!("\n{:indent$}", "");
        // After a block scalar's text, only a line of its own can hold a comment.
        if !self.text.ends_with('\n') {
            self.maybe_comment(" ");
            self.maybe_comment(&format!("{line}    "));
        } else {
            self.text.pop();
        }
        self.maybe_comment(&line);
        self.text += &line;
    }

    /// What follows a colon or a dash.
    fn block(&mut self, value: &Value, indent: usize) {
        let members = members(value);
        if !members.is_empty() && self.chooses() {
            let mut shares_line = self.text.ends_with('-') && self.chooses();
            for (key, member) in members {
                if std::mem::take(&mut shares_line) {
                    self.text.push(' ');
                } else {
                    self.new_line(indent);
                }
                self.text += &key.map_or("-".into(), |key| format!("{key}:"));
                self.block(member, indent + 2);
            }
        } else if let Some(text) =
            value.as_str().filter(|text| text.starts_with('a') && text.ends_with("b\n"))
        {
            self.text += " |";
            self.maybe_comment(" ");
            self.text.extend(text.lines().map(|line| format!("\n{:indent$}{line}", "")));
            self.text.push('\n');
        } else {
            self.gap(indent);
            self.flow(value, indent);
        }
    }

    fn gap(&mut self, indent: usize) {
        if self.chooses() { self.new_line(indent) } else { self.text.push(' ') }
    }

    fn flow(&mut self, value: &Value, indent: usize) {
        let (opening, closing) = match value {
            Value::Array(_) => ('[', ']'),
            Value::Object(_) => ('{', '}'),
            _ => return self.text += &value.to_string(),
        };
        self.text.push(opening);
        for (index, (key, member)) in members(value).into_iter().enumerate() {
            self.text += if index > 0 { "," } else { "" };
            self.gap(indent);
            if let Some(key) = key {
                self.text += &format!("{key}:");
                self.gap(indent);
            }
            self.flow(member, indent);
        }
        if !members(value).is_empty() && self.chooses() {
            self.text.push(',');
        }
        self.gap(indent);
        self.text.push(closing);
    }
}

fn members(value: &Value) -> Vec<(Option<&String>, &Value)> {
    let fields = value.as_object().into_iter().flatten().map(|(key, field)| (Some(key), field));
    fields.chain(value.as_array().into_iter().flatten().map(|item| (None, item))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn any_document_without_anchors_can_be_made_to_say_anything(before in any_value(), after in any_value(), as_json: bool) {
        let (before, after) = (json!({"k": before, "z": 1}), json!({"k": after, "z": 1}));
        let text = if as_json { format!("{before:#}") } else { serde_norway::to_string(&before).unwrap() };
        prop_assert_eq!(&value_of(&text), &before);
        let edited = reconcile(&text, &after);
        prop_assert_eq!(edited.as_deref().map(value_of), Some(after), "{}", text);
        prop_assert!(!as_json || serde_json::from_str::<Value>(&edited.unwrap()).is_ok());
    }

    #[test]
    fn every_comment_stays(
        before in prop::collection::vec(any_value(), 2),
        after in prop::collection::vec(any_value(), 0..4),
        choices in prop::collection::vec(prop::bool::weighted(0.6), 200),
    ) {
        let after = json!({"k": after, "z": 1});
        let mut author = Author { text: "k:".into(), choices: choices.into_iter(), comments: Vec::new() };
        author.block(&before.clone().into(), 2);
        author.new_line(0);
        let text = author.text + "z: 1\n";
        prop_assert_eq!(value_of(&text), json!({"k": before, "z": 1}), "{}", text);
        let edited = reconcile(&text, &after).unwrap_or_default();
        prop_assert_eq!(value_of(&edited), after, "{}", text);
        for comment in author.comments {
            prop_assert_eq!(edited.matches(&comment).count(), 1, "{}\nbecame\n{}", text, edited);
        }
    }

    #[test]
    fn a_block_keeps_its_style_and_its_comment(
        header in "[|>][+-]?",
        before in "a[ab \n]{0,8}",
        after in "[ab #\n]{0,6}a[ab \n]{0,6}",
        below in "(\n\n?( # below\n)?(z: 1\n)?)?",
    ) {
        let text = format!("k: {header} # beside\n   {}{below}", before.replace('\n', "\n   "));
        let mut wanted = value_of(&text);
        wanted["k"] = after.into();
        let edited = reconcile(&text, &wanted).unwrap_or_default();
        let root = yaml::load(&edited, Span::new(0, edited.len())).unwrap();
        prop_assert_eq!(root.to_json(), wanted, "{:?}", text);
        let first_line = edited.lines().next().unwrap_or_default();
        prop_assert!(
            first_line.starts_with(&text[.."k: |".len()]) && first_line.ends_with(" # beside"),
            "{:?} became {:?}", text, edited
        );
    }
}
