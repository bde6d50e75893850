//! `make demo`: the built module judges the manifests in examples/. It fails if an outcome is not the one announced.

mod engine;

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use engine::{Answer, Engine};

#[derive(Debug, PartialEq)]
enum Decision {
    Denied,
    Defaulted,
    Admitted,
}

fn main() -> Result<()> {
    let engine = Engine::find()?;
    println!("Running dist/policy.wasm in {engine}.");
    for (path, mutate, expected) in [
        ("examples/broken.yaml", false, Decision::Denied),
        ("examples/defaulted.yaml", true, Decision::Defaulted),
        ("examples/mended.yaml", false, Decision::Admitted),
    ] {
        let settings = json!({"operatorVersion": "2.2.29", "mutate": mutate});
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
        let object = serde_norway::from_str(&text).with_context(|| format!("{path} is not YAML"))?;
        println!("\n{path}, with settings {settings}");
        let outcome = show(&engine.judge(&creation(&object), &settings)?);
        ensure!(outcome == expected, "{path} was meant to be {expected:?}");
    }
    Ok(())
}

fn creation(object: &Value) -> Value {
    json!({
        "uid": "demo",
        "kind": {"group": "apps.emqx.io", "version": "v2beta1", "kind": "EMQX"},
        "resource": {"group": "apps.emqx.io", "version": "v2beta1", "resource": "emqxes"},
        "operation": "CREATE",
        "userInfo": {},
        "object": object,
    })
}

fn show(answer: &Answer) -> Decision {
    let outcome = match answer {
        Answer { allowed: false, .. } => Decision::Denied,
        Answer { patch, .. } if patch.is_empty() => Decision::Admitted,
        _ => Decision::Defaulted,
    };
    println!("  {outcome:?}");
    answer.message.lines().for_each(|line| println!("  error: {line}"));
    answer.warnings.iter().for_each(|line| println!("  warning: {line}"));
    answer.patch.iter().for_each(|operation| println!("  patch: {operation}"));
    outcome
}
