//! Writes a starting corpus for each fuzz target, from the fixtures of the rules and of the parsers.

#[expect(dead_code, reason = "only a case's resources are needed here")]
#[path = "../tests/rules/case.rs"]
mod case;

use std::error::Error;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut count = 0_usize;
    let mut write = |target: &str, picks_releases: bool, text: &str| {
        count += 1;
        let folder = here.join("corpus").join(target);
        let releases = if picks_releases { &count.to_le_bytes()[..1] } else { &[] };
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("seed-{count}")), [releases, text.as_bytes()].concat())
    };
    for line in fs::read_to_string(here.join("../tests/fixtures/hocon/operator.jsonl"))?.lines() {
        let text = serde_json::from_str::<Value>(line)?["input"].as_str().unwrap_or_default().to_owned();
        write("hocon", true, &text)?;
        write("env", true, &format!("EMQX_MQTT__MAX_INFLIGHT={}", text.trim_start_matches(['a', ' ', '='])))?;
    }
    for file in fs::read_dir(here.join("../tests/rules/fixtures"))? {
        for case in serde_norway::from_str::<Vec<case::Case>>(&fs::read_to_string(file?.path())?)? {
            let object = case.object();
            let request = case::request(&object, case.old().as_ref());
            let config = object["spec"]["config"]["data"].as_str().unwrap_or_default();
            write("review", false, &json!({"request": request, "settings": case.settings()}).to_string())?;
            write("yaml", false, &serde_norway::to_string(&object)?)?;
            write("hocon", true, config)?;
            write("env", true, &(variables(&object) + config))?;
        }
    }
    Ok(())
}

fn variables(object: &Value) -> String {
    let entries = object["spec"]["coreTemplate"]["spec"]["env"].as_array().into_iter().flatten();
    entries
        .filter_map(|entry| Some(format!("{}={}\n", entry["name"].as_str()?, entry["value"].as_str()?)))
        .collect()
}
