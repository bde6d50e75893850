//! Holds the model of the operator's HOCON parser to the recorded answers of both releases of the real library.
//!
//! `OPERATOR_PARSER_ANSWERS` may name a further file of answers in the same form (see `docs/hocon.md`).

#![cfg(not(target_arch = "wasm32"))]

use std::{env, fs};

use emqx_policy::unstable::operator_parser::{Library, Prediction, predict};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    input: String,
    #[serde(rename = "v1.2.7-2")]
    older: Answer,
    #[serde(rename = "v1.2.15-1")]
    newer: Answer,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Prints(String),
    Rejects,
    Hangs,
    Panics,
    /// The stack overflows, on a cycle of substitutions.
    Dies,
}

fn answer_of(prediction: Prediction) -> Option<Answer> {
    match prediction {
        Prediction::Prints(text) => Some(Answer::Prints(text)),
        Prediction::Rejects => Some(Answer::Rejects),
        Prediction::Hangs => Some(Answer::Hangs),
        Prediction::Panics => Some(Answer::Panics),
        Prediction::Unsure => None,
    }
}

#[test]
fn the_model_answers_as_the_library_does_or_not_at_all() {
    let further = env::var_os("OPERATOR_PARSER_ANSWERS").map(|path| fs::read_to_string(path).unwrap());
    let lines = include_str!("fixtures/hocon/operator.jsonl")
        .lines()
        .chain(further.iter().flat_map(|all| all.lines()));
    let (mut trials, mut unsure, mut failures) = (0, 0, Vec::new());
    for Case { input, older, newer } in lines.map(|line| serde_json::from_str(line).unwrap()) {
        for (library, real) in [(Library::V1_2_7, older), (Library::V1_2_15, newer)] {
            trials += 1;
            match answer_of(predict(&input, library)) {
                None => unsure += 1,
                Some(ours) if ours != real => {
                    failures.push(format!("{library:?} {input:?}: {ours:?}, not {real:?}"))
                }
                Some(_) => {}
            }
        }
    }
    println!("{trials} answers: {unsure} left open, {} wrong", failures.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(unsure * 10 < trials, "the model leaves {unsure} of {trials} open");
}
