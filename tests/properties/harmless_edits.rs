//! A resource that was stored with an error may be tidied: no edit that keeps its meaning is denied.

use emqx_policy::Settings;
use proptest::prelude::*;
use proptest::test_runner::{TestRng, TestRunner};
use serde_json::Value;

use crate::inputs::PAYLOADS;
use crate::invariants::admit;

const EDITS_OF_EACH: usize = 6;

fn shuffle<T>(items: &mut [T], random: &mut TestRng) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.random_range(0..=last));
    }
}

/// Items are independent unless two of them compete, or one refers to another.
fn are_independent(key: &str, items: &[Value]) -> bool {
    let repeats = |field: &str| {
        let values: Vec<&Value> = items.iter().map(|item| &item[field]).collect();
        (0..values.len())
            .any(|at| values[..at].contains(&values[at]) && (field == "name" || !values[at].is_null()))
    };
    match key {
        "command" | "args" => false,
        "env" => !repeats("name") && !Value::from(items).to_string().contains("$("),
        "ports" => !["name", "port", "containerPort"].into_iter().any(repeats),
        _ => true,
    }
}

fn reorder_lists(value: &mut Value, random: &mut TestRng) {
    for (key, field) in value.as_object_mut().into_iter().flatten() {
        if let Some(items) = field.as_array_mut().filter(|items| are_independent(key, items)) {
            shuffle(items, random);
        }
        reorder_lists(field, random);
    }
    value.as_array_mut().into_iter().flatten().for_each(|item| reorder_lists(item, random));
}

/// The lines of a text, grouped into the settings at its root.
fn root_settings(text: &str) -> Option<Vec<String>> {
    let (mut settings, mut depth) = (Vec::<String>::new(), 0);
    for line in text.lines() {
        if depth == 0 {
            line.starts_with(char::is_alphabetic).then(|| settings.push(String::new()))?;
        }
        *settings.last_mut()? += &format!("{line}\n");
        depth += line.matches(['{', '[']).count() as isize - line.matches(['}', ']']).count() as isize;
    }
    let key = |setting: &String| setting.split([' ', '=', ':', '{']).next().unwrap().to_owned();
    let overlaps = |at: usize| {
        settings[..at]
            .iter()
            .map(key)
            .any(|other| other.starts_with(&key(&settings[at])) || key(&settings[at]).starts_with(&other))
    };
    let is_whole = |setting: &String| {
        setting.contains(['=', ':', '{']) && !setting.trim_end().ends_with(['=', ':', ','])
    };
    (depth == 0 && settings.iter().all(is_whole) && !(0..settings.len()).any(overlaps)).then_some(settings)
}

fn tidied(text: &str, random: &mut TestRng) -> String {
    // Inside these, blanks and comments are part of a value.
    if text.contains("\"\"\"") || text.starts_with('\u{feff}') {
        return text.to_owned();
    }
    let mut settings =
        root_settings(text).filter(|_| !text.contains('#')).unwrap_or_else(|| vec![text.to_owned()]);
    shuffle(&mut settings, random);
    let mut tidied = String::new();
    for line in settings.concat().split_inclusive('\n') {
        let comment = if random.random_bool(0.3) && !text.contains('#') { "// Checked.\n" } else { "" };
        tidied.extend([comment, &" ".repeat(random.random_range(0..5)), line.trim_start_matches(' ')]);
    }
    tidied
}

#[test]
fn reordering_reindenting_and_commenting_are_never_denied() {
    let mut random = TestRunner::new(crate::seeded()).new_rng();
    let (mut tried, mut denied) = (0, Vec::new());
    for payload in PAYLOADS.iter() {
        let (stored, settings) =
            (&payload["request"]["object"], Settings::from_json(&payload["settings"]).unwrap());
        if admit(stored, None, &settings).allowed {
            continue;
        }
        for _ in 0..EDITS_OF_EACH {
            let mut edited = stored.clone();
            reorder_lists(&mut edited, &mut random);
            for pointer in ["/spec/config/data", "/spec/bootstrapConfig"] {
                if let Some(Value::String(text)) =
                    edited.pointer_mut(pointer).filter(|text| text.to_string().len() < 10_000)
                {
                    *text = tidied(text, &mut random);
                }
            }
            tried += usize::from(edited != *stored);
            denied.extend(
                admit(&edited, Some(stored), &settings)
                    .denial()
                    .map(|why| format!("{}\n  to {}\n  {why}", stored["spec"], edited["spec"])),
            );
        }
    }
    assert!(tried > 500, "only {tried} edits changed anything");
    assert!(denied.is_empty(), "{}", denied.join("\n"));
}
